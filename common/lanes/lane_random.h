#ifndef STRIDE_COMMON_LANES_LANE_RANDOM_H_
#define STRIDE_COMMON_LANES_LANE_RANDOM_H_

#include <span>

#include "common/base/random.h"
#include "common/lanes/lane_archive.h"

namespace stride {

// The random numbers of a batch of environments. Each draw follows from the environment's key, its
// step count and the purpose, so no draw moves any other.
class LaneRandom {
 public:
  void Seed(int lane, uint64_t key, uint64_t step) {
    keys_[lane] = key;
    steps_[lane] = step;
  }
  void NextStep() {
    for (uint64_t& step : steps_) ++step;
  }

  // The same until the next step.
  Random For(int lane, Stream purpose) const { return {keys_[lane], purpose, steps_[lane]}; }
  // Row i within ±half_widths[i].
  void FillUniform(Stream purpose, std::span<const float> half_widths, std::span<Lanes> rows) const;
  // With a mean of 0 and a standard deviation of 1.
  void FillNormal(Stream purpose, std::span<Lanes> rows) const;

  void Transfer(LaneArchive& archive) {
    archive.Value(keys_[archive.lane()], steps_[archive.lane()]);
  }

 private:
  std::array<uint64_t, kLanes> keys_{}, steps_{};
};

}  // namespace stride

#endif  // STRIDE_COMMON_LANES_LANE_RANDOM_H_
