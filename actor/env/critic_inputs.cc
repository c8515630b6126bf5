#include "actor/env/critic_inputs.h"

#include <algorithm>
#include <set>

namespace stride {

namespace {

using Step = const StepSignals&;
using Out = std::span<float>;

constexpr PrivilegedKind kPrivileged[] = {
    {"base_height", InputShape::kScalar, [](Step s, Out out) { out[0] = s.truth->height_m; }},
    {"feet_height", InputShape::kFeet,
     [](Step s, Out out) {
       for (int f = 0; f < 2; ++f) out[f] = s.truth->feet[f].clearance_m;
     }},
    {"feet_contact", InputShape::kFeet,
     [](Step s, Out out) {
       for (int f = 0; f < 2; ++f) out[f] = s.truth->feet[f].InContact();
     }},
    {"feet_air_time", InputShape::kFeet,
     [](Step s, Out out) {
       for (int f = 0; f < 2; ++f) out[f] = std::min(s.feet[f].air_s, 1.0);
     }},
    {"mean_velocity_error", InputShape::kCommand,
     [](Step s, Out out) {
       out[0] = s.mean_velocity.vx_m_s - s.command.vx_m_s;
       out[1] = s.mean_velocity.vy_m_s - s.command.vy_m_s;
       out[2] = s.mean_velocity.yaw_rate_rad_s - s.command.yaw_rate_rad_s;
     }},
    {"feet_level", InputShape::kFeet,
     [](Step s, Out out) {
       for (int f = 0; f < 2; ++f)
         out[f] = s.truth->position_world_m[2] - s.truth->feet[f].position_world_m[2];
     }},
    {"footstep_errors", InputShape::kFeetVectors,
     [](Step s, Out out) {
       for (int f = 0; f < 2; ++f) {
         const Vector3 error_m =
             s.plan ? Minus(s.truth->feet[f].sole_world_m, s.plan->soles_m[f]) : Vector3{};
         std::ranges::copy(Yawed(error_m, -s.truth->yaw_rad), out.subspan(3 * f).begin());
       }
     }},
    {"friction", InputShape::kScalar, [](Step s, Out out) { out[0] = s.friction; }},
    {"added_mass", InputShape::kScalar, [](Step s, Out out) { out[0] = s.added_mass_kg; }},
    {"delay", InputShape::kScalar, [](Step s, Out out) { out[0] = s.delay_s / s.dt_s; }},
};

}  // namespace

std::span<const PrivilegedKind> PrivilegedKinds() { return kPrivileged; }

std::vector<ResolvedInput> ResolveInputs(
    const google::protobuf::RepeatedPtrField<v1::Input>& inputs, const std::string& key,
    bool allow_privileged, int joints, Diagnostics* diagnostics) {
  const auto privileged_kinds =
      PrivilegedKinds().first(allow_privileged ? std::size(kPrivileged) : 0);
  std::vector<ResolvedInput> resolved;
  std::set<std::string> seen;
  for (int i = 0; i < inputs.size(); ++i) {
    const v1::Input& input = inputs[i];
    const InputKind* sensed = FindByName(InputKinds(), input.name());
    const PrivilegedKind* privileged = FindByName(privileged_kinds, input.name());
    if (sensed == nullptr && privileged == nullptr) {
      std::vector<std::string> names = NamesOf(InputKinds());
      std::ranges::copy(NamesOf(privileged_kinds), std::back_inserter(names));
      diagnostics->Add(Child(key, i), Unknown("input", input.name(), names));
      continue;
    }
    if (!seen.insert(input.name()).second)
      diagnostics->Add(Child(key, i), "this input is repeated");
    if (allow_privileged && input.noise() > 0) {
      diagnostics->Add(Child(key, i), "the critic's inputs take no noise");
    }
    const InputShape shape = sensed != nullptr ? sensed->shape : privileged->shape;
    std::vector<float> scales(SizeOf(shape, joints), input.scale().empty() ? 1 : input.scale(0));
    if (std::cmp_equal(input.scale_size(), scales.size())) {
      std::ranges::copy(input.scale(), scales.begin());
    } else if (input.scale_size() > 1) {
      diagnostics->Add(Child(key, i) + ".scale", "needs one number, or ", scales.size());
    }
    resolved.push_back(
        {sensed, privileged, shape, std::move(scales), static_cast<float>(input.noise())});
  }
  return resolved;
}

int FrameSize(std::span<const ResolvedInput> inputs) {
  size_t size = 0;
  for (const ResolvedInput& input : inputs) size += input.scales.size();
  return static_cast<int>(size);
}

void WriteCriticFrame(std::span<const ResolvedInput> inputs, const InputSources& sources,
                      const StepSignals& step, std::span<float> frame) {
  for (const ResolvedInput& input : inputs) {
    const std::span<float> part = frame.first(input.scales.size());
    if (input.sensed != nullptr) {
      input.sensed->write(sources, part);
    } else {
      input.privileged->write(step, part);
    }
    for (size_t i = 0; i < part.size(); ++i) part[i] *= input.scales[i];
    frame = frame.subspan(part.size());
  }
}

}  // namespace stride
