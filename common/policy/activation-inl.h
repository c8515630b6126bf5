// Activations in vector code.
#if defined(STRIDE_COMMON_POLICY_ACTIVATION_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDE_COMMON_POLICY_ACTIVATION_INL_H_
#undef STRIDE_COMMON_POLICY_ACTIVATION_INL_H_
#else
#define STRIDE_COMMON_POLICY_ACTIVATION_INL_H_
#endif

#include <numbers>

#include "common/lanes/real-inl.h"
#include "common/policy/activation.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

// exp(x) - 1 for x up to 0, within 3e-7, in a third of the time of Highway's. It is exactly 0 at 0.
HWY_INLINE Real ExpLessOne(Real x) {
  const hn::RebindToSigned<Tag> whole;
  // Adding this leaves the nearest whole number, plus the bias of an exponent, in the lowest bits.
  constexpr float kRounder = 12582912 + 127;
  const Real twos = Max(x, -20) * std::numbers::log2e_v<float>, rounded = twos + kRounder,
             f = twos - (rounded - kRounder);
  const Real power = hn::BitCast(Tag(), hn::ShiftLeft<23>(hn::BitCast(whole, rounded.raw)));
  const Real rest =
      f * (0.693147215F +
           f * (0.240222346F + f * (0.0555030837F + f * (0.00967187604F + f * 0.00134072562F))));
  return power * rest + (power - 1);
}

HWY_INLINE Real Activate(Real x, Activation activation) {
  switch (activation) {
    case Activation::kElu:
      return Select(x < 0, ExpLessOne(x), x);
    case Activation::kRelu:
      return Select(x < 0, 0, x);
    case Activation::kTanh:
      return hn::Tanh(Tag(), x.raw);
    default:
      return x;
  }
}

// Its derivative, from its result.
HWY_INLINE Real SlopeAt(Real result, Activation activation) {
  switch (activation) {
    case Activation::kElu:
      return Min(result + 1, 1);
    case Activation::kRelu:
      return Where(result > 0, 1);
    case Activation::kTanh:
      return 1 - result * result;
    default:
      return 1;
  }
}

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // STRIDE_COMMON_POLICY_ACTIVATION_INL_H_
