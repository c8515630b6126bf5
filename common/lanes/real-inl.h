// One vector register of floats, with the arithmetic of a float. A kernel that is written with it
// is compiled for each instruction set, and goes over a batch kWidth lanes at a time.
#if defined(STRIDE_COMMON_LANES_REAL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDE_COMMON_LANES_REAL_INL_H_
#undef STRIDE_COMMON_LANES_REAL_INL_H_
#else
#define STRIDE_COMMON_LANES_REAL_INL_H_
#endif

#include <cstring>

#include "common/lanes/lanes.h"
#include "hwy/contrib/math/math-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, kLanes>;
inline constexpr int kWidth = hn::MaxLanes(Tag());

// Alignments are written out, since containers are compiled without the wider vectors and would
// not know them.
struct alignas(sizeof(hn::Mask<Tag>)) Mask {
  hn::Mask<Tag> bits;
};

struct alignas(kWidth * sizeof(float)) Real {
  Real() = default;
  // NOLINTBEGIN(google-explicit-constructor): constants and Highway's results are used as they are.
  HWY_INLINE Real(float value) : raw(hn::Set(Tag(), value)) {}
  HWY_INLINE Real(hn::Vec<Tag> vector) : raw(vector) {}
  // NOLINTEND(google-explicit-constructor)

  hn::Vec<Tag> raw;
};

HWY_INLINE Real operator+(Real a, Real b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Real operator-(Real a, Real b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE Real operator*(Real a, Real b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Real operator/(Real a, Real b) { return hn::Div(a.raw, b.raw); }
HWY_INLINE Real operator-(Real a) { return hn::Neg(a.raw); }
HWY_INLINE void operator+=(Real& a, Real b) { a = a + b; }
HWY_INLINE void operator-=(Real& a, Real b) { a = a - b; }

HWY_INLINE Mask operator<(Real a, Real b) { return {hn::Lt(a.raw, b.raw)}; }
HWY_INLINE Mask operator<=(Real a, Real b) { return {hn::Le(a.raw, b.raw)}; }
HWY_INLINE Mask operator>(Real a, Real b) { return b < a; }
HWY_INLINE Mask operator==(Real a, Real b) { return {hn::Eq(a.raw, b.raw)}; }
HWY_INLINE Mask operator!=(Real a, Real b) { return {hn::Ne(a.raw, b.raw)}; }
HWY_INLINE Mask operator&(Mask a, Mask b) { return {hn::And(a.bits, b.bits)}; }
HWY_INLINE Mask operator|(Mask a, Mask b) { return {hn::Or(a.bits, b.bits)}; }
HWY_INLINE Mask operator!(Mask a) { return {hn::Not(a.bits)}; }
HWY_INLINE void operator&=(Mask& a, Mask b) { a = a & b; }
HWY_INLINE void operator|=(Mask& a, Mask b) { a = a | b; }

HWY_INLINE Mask NoLane() { return {hn::MaskFalse(Tag())}; }
HWY_INLINE bool Any(Mask mask) { return !hn::AllFalse(Tag(), mask.bits); }
HWY_INLINE LaneMask BitsOf(Mask mask) { return hn::BitsFromMask(Tag(), mask.bits); }
// Of the lowest kWidth bits.
HWY_INLINE Mask MaskOf(LaneMask lanes) {
  const uint64_t bits = lanes & FirstLanes(kWidth);
  return {hn::LoadMaskBits(Tag(), reinterpret_cast<const uint8_t*>(&bits))};
}

HWY_INLINE Real Select(Mask mask, Real yes, Real no) {
  return hn::IfThenElse(mask.bits, yes.raw, no.raw);
}
// Zero in the other lanes.
HWY_INLINE Real Where(Mask mask, Real value) { return hn::IfThenElseZero(mask.bits, value.raw); }
HWY_INLINE Real Min(Real a, Real b) { return hn::Min(a.raw, b.raw); }
HWY_INLINE Real Max(Real a, Real b) { return hn::Max(a.raw, b.raw); }
HWY_INLINE Real Clamp(Real x, Real min, Real max) { return Min(Max(x, min), max); }
HWY_INLINE Real Abs(Real x) { return hn::Abs(x.raw); }
HWY_INLINE Real Sqrt(Real x) { return hn::Sqrt(x.raw); }
HWY_INLINE Real Floor(Real x) { return hn::Floor(x.raw); }

// The kWidth lanes from `first`.
HWY_INLINE Real Load(const Lanes& row, int first) { return hn::Load(Tag(), &row[first]); }
HWY_INLINE void Store(Real value, Lanes& row, int first) {
  hn::Store(value.raw, Tag(), &row[first]);
}

// One lane, for the rare work that is done a robot at a time.
HWY_INLINE float Get(const Real& value, int lane) {
  float number;
  std::memcpy(&number, reinterpret_cast<const char*>(&value) + lane * sizeof number, sizeof number);
  return number;
}
HWY_INLINE void Put(double number, Real& value, int lane) {
  const auto narrow = static_cast<float>(number);
  std::memcpy(reinterpret_cast<char*>(&value) + lane * sizeof narrow, &narrow, sizeof narrow);
}

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // STRIDE_COMMON_LANES_REAL_INL_H_
