#include "actor/env/expression_check.h"

#include "actor/env/expression_mirror.h"
#include "actor/env/signal_table.h"
#include "actor/env/step_signals.h"
#include "common/task/task.h"

namespace stride {

namespace {

std::vector<std::string> OfferedNames(bool only_measurable) {
  std::vector<std::string> names;
  for (const SignalKind& kind : SignalKinds()) {
    if (!kind.meaning.empty() && (kind.measurable || !only_measurable))
      names.emplace_back(kind.name);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

// It is never stepped.
struct ExpressionCheck::Batch {
  Batch(const v1::Task& task, const std::shared_ptr<const RobotModel>& robot, ControlPath control)
      : path(std::move(control)),
        stepper(path),
        simulation(robot, v1::ENGINE_MUJOCO, {}),
        rows(robot->driven),
        all(BindStepSignals(task, path, stepper, simulation, rows)) {
    all.Advertise(OfferedNames(false));
    stepper.BindSignals(stepper.sensors(), &on_robot);
    on_robot.Advertise(OfferedNames(true));
  }

  ControlPath path;
  PolicyStepper stepper;
  Simulation simulation;
  StepSignals rows;
  ExpressionCompiler all, on_robot;
};

ExpressionCheck::ExpressionCheck(const v1::Task& task, std::shared_ptr<const RobotModel> robot,
                                 v1::PolicyInterface interface, Diagnostics* diagnostics)
    : task_(task),
      robot_(std::move(robot)),
      interface_(std::move(interface)),
      diagnostics_(*diagnostics) {
  interface_.clear_inputs();
  v1::PolicyInput* any = interface_.add_inputs();
  any->set_name("command");
  Assign(any->mutable_scales(), Vector3{1, 1, 1});
}

ExpressionCheck::~ExpressionCheck() = default;

const ExpressionCheck::Batch* ExpressionCheck::batch() {
  if (batch_ != nullptr) return batch_.get();
  auto path = ControlPath::Create(interface_);
  if (!path.ok()) {
    diagnostics_.Add("control", path.status().message());
    return nullptr;
  }
  batch_ = std::make_unique<Batch>(task_, robot_, *std::move(path));
  return batch_.get();
}

int ExpressionCheck::Try(const std::string& key, const std::string& text,
                         const std::map<std::string, double>& parameters,
                         ExpressionCompiler* compiler) {
  // As rows, so that it compiles with any value that a curriculum gives them.
  static const Lanes kAnyValue;
  ExpressionCompiler::Names given;
  for (const auto& [name, value] : parameters) given[name] = compiler->Rows({&kAnyValue, 1});
  compiler->TakeUsedNames();
  const auto value = compiler->Compile(text, given);
  used_ = compiler->TakeUsedNames();
  if (!value.ok()) {
    const auto& [offset, cause] = compiler->mistake();
    const bool simulated = std::ranges::any_of(used_, [&](const std::string& name) {
      return !compiler->Knows(name) && batch_->all.Knows(name);
    });
    diagnostics_.AddInText(
        key, offset,
        absl::StrCat(simulated ? "a policy can use only what a robot measures: " : "", cause));
    return 0;
  }
  for (const std::string& name : used_) {
    if (!interface_.has_stance() &&
        (name == "footstep_pos" || name == "footstep_heading" || name == "sole_target"))
      diagnostics_.Add(key, name, " needs commands.footsteps");
    if (!interface_.has_reference() && name.starts_with("reference_"))
      diagnostics_.Add(key, "needs a reference");
  }
  if (value->nodes.empty())
    diagnostics_.Add(key, "it gives no number, since its mask covers no driven joint");
  return static_cast<int>(value->nodes.size());
}

void ExpressionCheck::CheckScalar(const std::string& key, const std::string& text,
                                  const std::map<std::string, double>& parameters) {
  if (batch() == nullptr) return;
  ExpressionCompiler compiler = batch_->all;
  if (const int size = Try(key, text, parameters, &compiler); size > 1)
    diagnostics_.Add(key, "it gives ", size,
                     " numbers, and must give one; use sum, mean, min or max");
}

void ExpressionCheck::CheckRewardsAndFalls() {
  for (const std::string& name : SortedKeys(task_.reward().terms())) {
    const v1::RewardTerm& term = task_.reward().terms().at(name);
    if (term.has_expr())
      CheckScalar(Child("reward.terms", name) + ".expr", term.expr(),
                  {term.params().begin(), term.params().end()});
  }
  for (const std::string& name : SortedKeys(task_.episode().fall_when()))
    CheckScalar(Child("episode.fall_when", name), task_.episode().fall_when().at(name), {});
}

std::optional<v1::MirrorMap> ExpressionCheck::CheckInput(const std::string& key, bool of_critic,
                                                         v1::PolicyInput* input) {
  if (batch() == nullptr) return std::nullopt;
  ExpressionCompiler compiler = of_critic ? batch_->all : batch_->on_robot;
  if (!of_critic) BindJointConstants(*robot_, batch_->path, &compiler);
  const int size = Try(key, input->expr(), {}, &compiler);
  if (size == 0) return std::nullopt;
  if (!of_critic && used_.contains("base_pos") && !interface_.has_stance())
    diagnostics_.Add(key, "a policy knows base_pos only with commands.footsteps");
  for (const std::string& name : used_) {
    if (of_critic || batch_->on_robot.Knows(name)) continue;
    v1::NamedNumbers* constant = input->add_constants();
    constant->set_name(name);
    Assign(constant->mutable_values(), compiler.ConstantsOf(name).value_or(std::vector<double>()));
  }
  if (task_.ppo().mirror() == v1::MIRROR_NONE) return MirrorOf({std::string(size, '+')}, *robot_);
  auto mirror = MirrorOf(input->expr(), {}, batch_->all, *robot_);
  if (!mirror)
    diagnostics_.Add(key,
                     "its mirror image is not among its own numbers; give it both sides, or set "
                     "ppo.mirror to none");
  return mirror;
}

}  // namespace stride
