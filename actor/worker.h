#ifndef STRIDE_ACTOR_WORKER_H_
#define STRIDE_ACTOR_WORKER_H_

#include <memory>
#include <string>

#include "actor/evaluation/walk_test.h"
#include "actor/rollout.h"

namespace stride {

// Checks weights against the problem.
absl::StatusOr<Network> NetworkFor(const CompiledTask& compiled, const v1::Network& weights);

// Does work items. It keeps nothing from one to the next but memory. For one thread.
class Worker {
 public:
  explicit Worker(const std::shared_ptr<const CompiledTask>& compiled)
      : rollout_(compiled), test_(compiled) {}

  // A failure is a result too. Reusing `result` saves its allocations.
  void Do(const v1::WorkItem& item, const Network& network, v1::WorkResult* result);

 private:
  absl::Status Try(const v1::WorkItem& item, const Network& network, v1::WorkResult* result);

  Rollout rollout_;
  WalkTest test_;
};

// A small fixed rollout, and its hash. Machines that agree on it compute the same trajectories.
absl::StatusOr<v1::Segment> ProbeSegment(const std::shared_ptr<const CompiledTask>& compiled);
absl::StatusOr<std::string> ProbeSha256(const std::shared_ptr<const CompiledTask>& compiled);

}  // namespace stride

#endif  // STRIDE_ACTOR_WORKER_H_
