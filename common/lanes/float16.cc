#include "common/lanes/float16.h"

#include "common/base/numbers.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/lanes/float16.cc"
#include "hwy/foreach_target.h"
// What follows is compiled once for each instruction set.
#include "common/lanes/real-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

void Narrow(const float* values, size_t count, hwy::float16_t* out) {
  const hn::Rebind<hwy::float16_t, Tag> narrow;
  constexpr float kLargest = 65504;
  for (size_t i = 0; i < count; i += kWidth) {
    const Real value = count - i >= kWidth ? hn::LoadU(Tag(), values + i)
                                           : hn::LoadN(Tag(), values + i, count - i);
    // NaN stays, for the learner to refuse.
    const auto packed = hn::DemoteTo(
        narrow,
        Select(value > kLargest, kLargest, Select(value < -kLargest, -kLargest, value)).raw);
    count - i >= kWidth ? hn::StoreU(packed, narrow, out + i)
                        : hn::StoreN(packed, narrow, out + i, count - i);
  }
}

void Widen(const hwy::float16_t* values, size_t count, float* out) {
  const hn::Rebind<hwy::float16_t, Tag> narrow;
  size_t i = 0;
  for (; i + kWidth <= count; i += kWidth)
    hn::StoreU(hn::PromoteTo(Tag(), hn::LoadU(narrow, values + i)), Tag(), out + i);
  hn::StoreN(hn::PromoteTo(Tag(), hn::LoadN(narrow, values + i, count - i)), Tag(), out + i,
             count - i);
}

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stride {

HWY_EXPORT(Narrow);
HWY_EXPORT(Widen);

void MoveToFloat16(google::protobuf::RepeatedField<float>* values, std::string* bytes) {
  bytes->resize(values->size() * sizeof(hwy::float16_t));
  HWY_DYNAMIC_DISPATCH(Narrow)(values->data(), values->size(),
                               reinterpret_cast<hwy::float16_t*>(bytes->data()));
  values->Clear();
}

void FromFloat16(const std::string& bytes, google::protobuf::RepeatedField<float>* values) {
  const std::span<float> out = Sized(values, bytes.size() / sizeof(hwy::float16_t));
  HWY_DYNAMIC_DISPATCH(Widen)(reinterpret_cast<const hwy::float16_t*>(bytes.data()), out.size(),
                              out.data());
}

}  // namespace stride
#endif  // HWY_ONCE
