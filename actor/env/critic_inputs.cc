#include "actor/env/critic_inputs.h"

#include <algorithm>
#include <set>

namespace stride {

namespace {

// Over the signals that BindStepSignals names.
constexpr InputKind kPrivileged[] = {
    {"base_height", kScalarInput},
    {"feet_height", kFeetInput},
    {"feet_contact", kFeetInput, "foot_force.z > contact_force"},
    {"feet_air_time", kFeetInput, "min(air_time, 1)"},
    {"mean_velocity_error", kCommandInput, "mean_velocity - command"},
    {"feet_level", kFeetInput, "-foot_from_base.z"},
    {"footstep_errors", kFeetVectorsInput, "has_footsteps * to_yaw(sole_pos - sole_target)"},
    {"friction", kScalarInput},
    {"added_mass", kScalarInput},
    {"delay", kScalarInput, "(actuation_delay + sensor_delay) / dt"},
};

}  // namespace

std::span<const InputKind> PrivilegedKinds() { return kPrivileged; }

std::vector<ResolvedInput> ResolveInputs(
    const google::protobuf::RepeatedPtrField<v1::Input>& inputs, const std::string& key,
    bool allow_privileged, int joints, Diagnostics* diagnostics) {
  const auto privileged = PrivilegedKinds().first(allow_privileged ? std::size(kPrivileged) : 0);
  std::vector<ResolvedInput> resolved;
  std::set<std::string> seen;
  for (int i = 0; i < inputs.size(); ++i) {
    const v1::Input& input = inputs[i];
    const InputKind* kind = FindByName(InputKinds(), input.name());
    if (kind == nullptr) kind = FindByName(privileged, input.name());
    if (kind == nullptr) {
      std::vector<std::string> names = NamesOf(InputKinds());
      std::ranges::copy(NamesOf(privileged), std::back_inserter(names));
      diagnostics->Add(Child(key, i), Unknown("input", input.name(), names));
      continue;
    }
    if (!seen.insert(input.name()).second)
      diagnostics->Add(Child(key, i), "this input is repeated");
    if (allow_privileged && input.noise() > 0)
      diagnostics->Add(Child(key, i), "the critic's inputs take no noise");
    std::vector<double> scales(kind->layout.Size(joints),
                               input.scale().empty() ? 1 : input.scale(0));
    if (std::cmp_equal(input.scale_size(), scales.size())) {
      std::ranges::copy(input.scale(), scales.begin());
    } else if (input.scale_size() > 1) {
      diagnostics->Add(Child(key, i) + ".scale", "needs one number, or ", scales.size());
    }
    resolved.push_back({kind, std::move(scales), input.noise()});
  }
  return resolved;
}

}  // namespace stride
