#include "learner/nn/folded_units.h"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learner/nn/folded_units.cc"
#include "hwy/foreach_target.h"
// What follows is compiled once for each instruction set.
#include "common/policy/activation-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

namespace {

constexpr float kHalfRoot = std::numbers::sqrt2_v<float> / 2;

// The two vectors from `i` in each half of an array. The last may not be whole.
template <bool Whole>
struct Pairs {
  HWY_INLINE Real One(const float* at) const {
    return Whole ? hn::LoadU(Tag(), at) : hn::LoadN(Tag(), at, half - i);
  }
  // Turning a pair is its own inverse.
  HWY_INLINE void LoadTurned(const float* array, Real& first, Real& second) const {
    const Real a = One(array + i) * kHalfRoot, b = One(array + half + i) * kHalfRoot;
    first = a + b;
    second = a - b;
  }
  HWY_INLINE void Store(Real value, float* at) const {
    Whole ? hn::StoreU(value.raw, Tag(), at) : hn::StoreN(value.raw, Tag(), at, half - i);
  }
  HWY_INLINE void Store(Real value, hwy::bfloat16_t* at) const {
    const hn::Rebind<hwy::bfloat16_t, Tag> narrow;
    Whole ? hn::StoreU(hn::DemoteTo(narrow, value.raw), narrow, at)
          : hn::StoreN(hn::DemoteTo(narrow, value.raw), narrow, at, half - i);
  }
  template <typename Number>
  HWY_INLINE void StoreTurned(Real first, Real second, Number* array) const {
    Store((first + second) * kHalfRoot, array + i);
    Store((first - second) * kHalfRoot, array + half + i);
  }

  size_t i, half;
};

template <bool Whole, typename Number>
HWY_INLINE void Forward(Pairs<Whole> pairs, float* sums, Activation activation, Number* outputs) {
  Real left, right;
  pairs.LoadTurned(sums, left, right);
  left = Activate(left, activation);
  right = Activate(right, activation);
  pairs.StoreTurned(left, right, outputs);
  pairs.Store(SlopeAt(left, activation), sums + pairs.i);
  pairs.Store(SlopeAt(right, activation), sums + pairs.half + pairs.i);
}

template <bool Whole, typename Number>
HWY_INLINE void Backward(Pairs<Whole> pairs, const float* at_outputs, const float* slopes,
                         Number* at_sums) {
  Real left, right;
  pairs.LoadTurned(at_outputs, left, right);
  pairs.StoreTurned(left * pairs.One(slopes + pairs.i),
                    right * pairs.One(slopes + pairs.half + pairs.i), at_sums);
}

template <typename Number>
void ForwardAll(float* sums, size_t half, Activation activation, Number* outputs) {
  size_t i = 0;
  for (; i + kWidth <= half; i += kWidth) Forward(Pairs<true>{i, half}, sums, activation, outputs);
  if (i < half) Forward(Pairs<false>{i, half}, sums, activation, outputs);
}

template <typename Number>
void BackwardAll(const float* at_outputs, const float* slopes, size_t half, Number* at_sums) {
  size_t i = 0;
  for (; i + kWidth <= half; i += kWidth)
    Backward(Pairs<true>{i, half}, at_outputs, slopes, at_sums);
  if (i < half) Backward(Pairs<false>{i, half}, at_outputs, slopes, at_sums);
}

}  // namespace

void ActivateUnits(float* sums, size_t half, Activation activation, void* outputs, bool narrow) {
  narrow ? ForwardAll(sums, half, activation, static_cast<hwy::bfloat16_t*>(outputs))
         : ForwardAll(sums, half, activation, static_cast<float*>(outputs));
}

void DifferentiateUnits(const float* at_outputs, const float* slopes, size_t half, void* at_sums,
                        bool narrow) {
  narrow ? BackwardAll(at_outputs, slopes, half, static_cast<hwy::bfloat16_t*>(at_sums))
         : BackwardAll(at_outputs, slopes, half, static_cast<float*>(at_sums));
}

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stride {

HWY_EXPORT(ActivateUnits);
HWY_EXPORT(DifferentiateUnits);

void ActivateFolded(float* sums, size_t half, Activation activation, void* outputs, bool narrow) {
  HWY_DYNAMIC_DISPATCH(ActivateUnits)(sums, half, activation, outputs, narrow);
}

void DifferentiateFolded(const float* at_outputs, const float* slopes, size_t half, void* at_sums,
                         bool narrow) {
  HWY_DYNAMIC_DISPATCH(DifferentiateUnits)(at_outputs, slopes, half, at_sums, narrow);
}

}  // namespace stride
#endif  // HWY_ONCE
