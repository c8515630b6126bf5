// The critic's frame: any of the policy's inputs without noise, and what only a simulator knows.
#ifndef STRIDE_ACTOR_ENV_CRITIC_INPUTS_H_
#define STRIDE_ACTOR_ENV_CRITIC_INPUTS_H_

#include <span>
#include <vector>

#include "actor/env/step_signals.h"
#include "common/policy/inputs.h"

namespace stride {

struct PrivilegedKind {
  std::string_view name;
  InputShape shape;
  void (*write)(const StepSignals&, std::span<float>);
};

std::span<const PrivilegedKind> PrivilegedKinds();

// An input of a task, resolved. It is of exactly one of the two kinds.
struct ResolvedInput {
  const InputKind* sensed;
  const PrivilegedKind* privileged;
  InputShape shape;
  std::vector<float> scales;
  float noise;
};

// `key` is where the list is in the task. Mistakes go to `diagnostics`.
std::vector<ResolvedInput> ResolveInputs(
    const google::protobuf::RepeatedPtrField<v1::Input>& inputs, const std::string& key,
    bool allow_privileged, int joints, Diagnostics* diagnostics);

int FrameSize(std::span<const ResolvedInput> inputs);

void WriteCriticFrame(std::span<const ResolvedInput> inputs, const InputSources& sources,
                      const StepSignals& step, std::span<float> frame);

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_CRITIC_INPUTS_H_
