// The critic's frame: any of the policy's inputs without noise, and what only a simulator knows.
#ifndef STRIDE_ACTOR_ENV_CRITIC_INPUTS_H_
#define STRIDE_ACTOR_ENV_CRITIC_INPUTS_H_

#include <span>
#include <vector>

#include "common/policy/inputs.h"
#include "common/task/diagnostics.h"
#include "stride/v1/task.pb.h"

namespace stride {

// The inputs that only the critic may have.
std::span<const InputKind> PrivilegedKinds();

// An input of a task, with a scale for each of its numbers.
struct ResolvedInput {
  const InputKind* kind;
  std::vector<double> scales;
  double noise;
};

// `key` is where the list is in the task. Mistakes go to `diagnostics`.
std::vector<ResolvedInput> ResolveInputs(
    const google::protobuf::RepeatedPtrField<v1::Input>& inputs, const std::string& key,
    bool allow_privileged, int joints, Diagnostics* diagnostics);

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_CRITIC_INPUTS_H_
