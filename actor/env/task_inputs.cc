#include "actor/env/task_inputs.h"

#include <set>

#include "actor/env/expression_check.h"
#include "actor/env/expression_mirror.h"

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

// How the input's numbers mirror, which also says how many there are; or nothing after a mistake.
std::optional<v1::MirrorMap> Resolve(const std::string& key, bool of_critic,
                                     const RobotModel& robot, ExpressionCheck* expressions,
                                     v1::PolicyInput* input, Diagnostics* diagnostics) {
  const auto privileged = PrivilegedKinds().first(of_critic ? std::size(kPrivileged) : 0);
  const InputKind* kind = FindByName(InputKinds(), input->name());
  if (kind == nullptr) kind = FindByName(privileged, input->name());
  if (input->expr().empty()) {
    if (kind != nullptr) return MirrorOf(kind->layout, robot);
    std::vector<std::string> names = NamesOf(InputKinds());
    std::ranges::copy(NamesOf(privileged), std::back_inserter(names));
    diagnostics->Add(key, Unknown("input", input->name(), names),
                     ". One of your own needs an expr");
  } else if (kind != nullptr || !std::ranges::all_of(input->name(), [](unsigned char c) {
               return absl::ascii_isalnum(c) || c == '_';
             })) {
    diagnostics->Add(key,
                     "an input with an expr needs a name of its own, of letters, digits and '_'");
  } else {
    return expressions->CheckInput(key + ".expr", of_critic, input);
  }
  return std::nullopt;
}

}  // namespace

std::span<const InputKind> PrivilegedKinds() { return kPrivileged; }

ResolvedFrame ResolveInputs(const v1::Task& task, bool of_critic, const RobotModel& robot,
                            ExpressionCheck* expressions, Diagnostics* diagnostics) {
  ResolvedFrame frame;
  std::set<std::string> seen;
  for (int i = 0; const v1::Input& given :
                  of_critic ? task.observation().critic() : task.observation().actor()) {
    const std::string key = Child(of_critic ? "observation.critic" : "observation.actor", i++);
    v1::PolicyInput input;
    input.set_name(given.name());
    input.set_expr(given.expr());
    const std::optional<v1::MirrorMap> mirror =
        Resolve(key, of_critic, robot, expressions, &input, diagnostics);
    if (!mirror) continue;
    if (!seen.insert(given.name()).second) diagnostics->Add(key, "this input is repeated");
    if (of_critic && given.noise() > 0) diagnostics->Add(key, "the critic's inputs take no noise");
    const int size = mirror->sources_size(), offset = frame.mirror.sources_size();
    if (given.scale_size() > 1 && given.scale_size() != size)
      diagnostics->Add(key + ".scale", "needs one number, or ", size);
    const auto scale = [&](int k) {
      return given.scale().empty() ? 1 : given.scale(given.scale_size() == size ? k : 0);
    };
    bool symmetric = true;
    for (int k = 0; k < size; ++k) {
      input.add_scales(scale(k));
      frame.mirror.add_sources(offset + mirror->sources(k));
      frame.mirror.add_signs(mirror->signs(k));
      symmetric &= scale(k) == scale(mirror->sources(k));
    }
    if (!symmetric) diagnostics->Add(key, "left and right must have the same scale");
    frame.inputs.push_back({std::move(input), given.noise()});
  }
  return frame;
}

}  // namespace stride
