#ifndef STRIDE_ACTOR_ENV_DELAY_LINE_H_
#define STRIDE_ACTOR_ENV_DELAY_LINE_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "common/base/numbers.h"
#include "common/lanes/lane_archive.h"
#include "common/lanes/rows.h"

namespace stride {

// The recent samples of some rows, in a ring. Each lane reads them with its own delay.
class DelayLine {
 public:
  // Deep enough for delays of up to this many samples.
  DelayLine(size_t width, double longest_delay)
      : width_(width),
        depth_(static_cast<int>(std::ceil(longest_delay)) + 1),
        rows_(width * depth_) {}

  int depth() const { return depth_; }
  // 0 is the newest.
  std::span<Lanes> Sample(int age) {
    return Row(std::span(rows_), (newest_ + age) % depth_, width_);
  }
  // Drops the oldest sample, and returns its rows to be filled as the newest.
  std::span<Lanes> Advance() {
    newest_ = (newest_ + depth_ - 1) % depth_;
    return Sample(0);
  }
  // As if this lane had always been as it is now.
  void Settle(int lane) {
    const std::span<const Lanes> newest = Sample(0);
    for (int age = 1; age < depth_; ++age) {
      for (size_t i = 0; Lanes& row : Sample(age)) row[lane] = newest[i++][lane];
    }
  }

  // Linear between the samples around each lane's delay.
  void Read(const Lanes& delay, std::span<Lanes> out) {
    std::ranges::fill(out, Lanes());
    for (int age = 0; age < depth_; ++age) {
      const auto weight = [&](float samples) {
        return std::max(0.0F, 1 - std::abs(samples - age));
      };
      AddWeighted(Sample(age), Lanes::Map(weight, delay), out);
    }
  }

  // Only samples that outlast the next `advances` are kept.
  void Transfer(LaneArchive& archive, int advances) {
    for (int age = 0; age + advances < depth_; ++age) archive.Rows(Sample(age));
  }

 private:
  size_t width_;
  int depth_, newest_ = 0;
  std::vector<Lanes> rows_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_DELAY_LINE_H_
