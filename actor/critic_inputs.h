// The critic's frame: any of the policy's inputs without noise, and what only a simulator knows.
#ifndef STRIDE_ACTOR_CRITIC_INPUTS_H_
#define STRIDE_ACTOR_CRITIC_INPUTS_H_

#include <span>
#include <vector>

#include "actor/step_facts.h"
#include "common/inputs.h"

namespace stride {

struct PrivilegedKind {
  std::string_view name;
  InputShape shape;
  void (*write)(const StepFacts&, std::span<float>);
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

// `key` is where the list is in the task. Mistakes go to `problems`.
std::vector<ResolvedInput> ResolveInputs(
    const google::protobuf::RepeatedPtrField<v1::Input>& inputs, const std::string& key,
    bool allow_privileged, int joints, Problems* problems);

int FrameSize(std::span<const ResolvedInput> inputs);

void WriteCriticFrame(std::span<const ResolvedInput> inputs, const InputSources& sources,
                      const StepFacts& step, std::span<float> frame);

}  // namespace stride

#endif  // STRIDE_ACTOR_CRITIC_INPUTS_H_
