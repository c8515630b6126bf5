#include "common/expression/batch_program.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/expression/batch_program.cc"
#include "hwy/foreach_target.h"
// What follows is compiled once for each instruction set.
#include "common/lanes/real-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

namespace {

template <Operation Which>
HWY_INLINE Real Compute(Real a, Real b, Real c) {
  using enum Operation;
  switch (Which) {
    case kCopy:
      return a;
    case kAdd:
      return a + b;
    case kSubtract:
      return a - b;
    case kMultiply:
      return a * b;
    case kMultiplyAdd:
      return a * b + c;
    case kDivide:
      return a / b;
    case kMin:
      return Min(a, b);
    case kMax:
      return Max(a, b);
    case kAbs:
      return Abs(a);
    case kFloor:
      return Floor(a);
    case kLess:
      return Where(a < b, 1);
    case kLessOrEqual:
      return Where(a <= b, 1);
    case kEqual:
      return Where(a == b, 1);
    case kIf:
      return Select(a != 0, b, c);
    case kSqrt:
      return Sqrt(a);
    // Highway's Exp holds up to 104. Far below zero it would give denormals, which are slow.
    case kExp:
      return Where(!(a < -80), hn::Exp(Tag(), Clamp(a, -80, 100).raw));
    case kLog:
      return Select(a > 0, hn::Log(Tag(), a.raw), Select(a == 0, -INFINITY, NAN));
    case kSin:
      return hn::Sin(Tag(), a.raw);
    case kCos:
      return hn::Cos(Tag(), a.raw);
    case kAsin:
      return hn::Asin(Tag(), a.raw);
    case kAtan2:
      return hn::Atan2(Tag(), a.raw, b.raw);
  }
}

using Cursor = const BatchProgram::Instruction*;

// Does instructions for as long as they are of this kind, and returns the next one.
template <Operation Which>
Cursor RunAlike(Cursor next, Cursor end) {
  do {
    const auto [a, b, c] = next->operands;
    Lanes& result = *next->result;
    for (int first = 0; first < kLanes; first += kWidth)
      Store(Compute<Which>(Load(*a, first), Load(*b, first), Load(*c, first)), result, first);
    ++next;
  } while (next != end && next->operation == Which);
  return next;
}

template <size_t... Indices>
constexpr auto Runners(std::index_sequence<Indices...>) {
  return std::array{RunAlike<static_cast<Operation>(Indices)>...};
}

}  // namespace

void RunInstructions(std::span<const BatchProgram::Instruction> instructions) {
  static constexpr auto kRunners =
      Runners(std::make_index_sequence<static_cast<size_t>(Operation::kAtan2) + 1>());
  const Cursor end = instructions.data() + instructions.size();
  for (Cursor next = instructions.data(); next != end;)
    next = kRunners[static_cast<size_t>(next->operation)](next, end);
}

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stride {

HWY_EXPORT(RunInstructions);

void BatchProgram::Run(std::span<const Instruction> instructions) {
  HWY_DYNAMIC_DISPATCH(RunInstructions)(instructions);
}

}  // namespace stride
#endif  // HWY_ONCE
