#include "common/lanes/rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/lanes/rows.cc"
#include "hwy/foreach_target.h"
// What follows is compiled once for each instruction set.
#include "common/lanes/real-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

LaneMask LanesBeyond(std::span<const Lanes> rows, float limit) {
  LaneMask beyond = 0;
  for (int first = 0; first < kLanes; first += kWidth) {
    Mask within = !NoLane();
    for (const Lanes& row : rows) within &= Abs(Load(row, first)) <= limit;
    beyond |= BitsOf(!within) << first;
  }
  return beyond;
}

void AddWeighted(std::span<const Lanes> rows, const Lanes& weight, std::span<Lanes> out) {
  for (int first = 0; first < kLanes; first += kWidth) {
    const Real share = Load(weight, first);
    const Mask counts = share != 0;
    for (size_t i = 0; i < rows.size() && Any(counts); ++i)
      Store(Load(out[i], first) + Where(counts, share * Load(rows[i], first)), out[i], first);
  }
}

const char* InstructionSet() { return hwy::TargetName(HWY_TARGET); }
int VectorWidth() { return kWidth; }

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stride {

HWY_EXPORT(LanesBeyond);
HWY_EXPORT(AddWeighted);
HWY_EXPORT(InstructionSet);
HWY_EXPORT(VectorWidth);

LaneMask LanesBeyond(std::span<const Lanes> rows, float limit) {
  return HWY_DYNAMIC_DISPATCH(LanesBeyond)(rows, limit);
}

void AddWeighted(std::span<const Lanes> rows, const Lanes& weight, std::span<Lanes> out) {
  HWY_DYNAMIC_DISPATCH(AddWeighted)(rows, weight, out);
}

const char* InstructionSet() { return HWY_DYNAMIC_DISPATCH(InstructionSet)(); }
int VectorWidth() { return HWY_DYNAMIC_DISPATCH(VectorWidth)(); }

}  // namespace stride
#endif  // HWY_ONCE
