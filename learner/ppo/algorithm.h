#ifndef STRIDE_LEARNER_PPO_ALGORITHM_H_
#define STRIDE_LEARNER_PPO_ALGORITHM_H_

#include <span>
#include <string>

#include "stride/v1/checkpoint.pb.h"

namespace stride {

struct UpdateStats {
  double policy_loss = 0, value_loss = 0, kl = 0, learning_rate = 0, action_std = 0;
  // Of the threads besides the caller's.
  double helpers_cpu_s = 0;
  // What was not finite, if the update was undone.
  std::string skipped;
};

// What turns batches into weights.
class Algorithm {
 public:
  virtual ~Algorithm() = default;

  // `segments` have passed CheckResult, and are in shard order.
  virtual UpdateStats Update(std::span<const v1::Segment> segments, int64_t update) = 0;
  virtual v1::Network Export() const = 0;
  virtual v1::PpoState Save() const = 0;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_PPO_ALGORITHM_H_
