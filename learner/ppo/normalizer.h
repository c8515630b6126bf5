#ifndef STRIDE_LEARNER_PPO_NORMALIZER_H_
#define STRIDE_LEARNER_PPO_NORMALIZER_H_

#include <span>
#include <vector>

#include "stride/v1/checkpoint.pb.h"

namespace stride {

// Adds one frame to running statistics.
void Accumulate(std::span<const float> frame, v1::RunningMoments* moments);

// Maps each entry of a frame to (x - mean) * gain.
struct Normalizer {
  // With a `mirror`, as if every frame's mirror image had been seen too. No frames give identity.
  static Normalizer From(const v1::RunningMoments& moments, int size, const v1::MirrorMap* mirror);

  // Statistics of `count` frames from which From gives this normaliser back.
  v1::RunningMoments ToMoments(double count) const;

  // For any whole number of frames.
  void Apply(std::span<const float> in, std::span<float> out) const;

  std::vector<float> mean, gain;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_PPO_NORMALIZER_H_
