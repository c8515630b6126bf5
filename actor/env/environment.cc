#include "actor/env/environment.h"

#include <algorithm>
#include <cmath>

#include "actor/env/commands/footstep_modes.h"
#include "actor/env/commands/velocity_commands.h"
#include "common/base/sealed_file.h"
#include "common/task/task.h"

namespace stride {

namespace {

// With the longest of each delay that the curricula ever give.
v1::Randomization LongestDelays(const v1::Task& task) {
  v1::Randomization longest;
  for (const v1::Task& stage : ExtremesOf(task)) {
    longest.mutable_actuation_delay_ms()->set_max(std::max(
        longest.actuation_delay_ms().max(), stage.randomization().actuation_delay_ms().max()));
    longest.mutable_sensor_delay_ms()->set_max(
        std::max(longest.sensor_delay_ms().max(), stage.randomization().sensor_delay_ms().max()));
  }
  return longest;
}

void Diverge(LaneMask lanes, std::string_view cause, StepOutcome* outcome) {
  if (std::countr_zero(lanes) < std::countr_zero(outcome->diverged)) outcome->divergence = cause;
  outcome->diverged |= lanes;
}

}  // namespace

Environment::Environment(std::shared_ptr<const CompiledTask> compiled,
                         std::shared_ptr<const RobotModel> robot, v1::Engine engine, v1::Task rules)
    : compiled_(std::move(compiled)),
      rules_(std::move(rules)),
      simulation_(std::move(robot), engine, LongestDelays(rules_)),
      disturbances_(simulation_.robot(), rules_.randomization().wander()),
      stepper_(compiled_->path),
      signals_(compiled_->path.joints()),
      followers_(HasFootsteps(rules_) ? kLanes : 0, PlanFollower(task_)) {
  SetLevels({});
  CompileCritic();
  CompileFallRules();
}

void Environment::SetLevels(const v1::Levels& levels) {
  if (std::exchange(levels_, Serialize(levels)) == levels_) return;
  const std::string earlier_reward = Serialize(task_.reward());
  task_ = TaskAt(rules_, levels);
  if (!reward_ || Serialize(task_.reward()) != earlier_reward) {
    ExpressionCompiler signals = Signals();
    reward_.emplace(task_.reward(), &signals);
  }
  noise_half_widths_.clear();
  for (const ResolvedInput& input : compiled_->actor_inputs)
    noise_half_widths_.insert(noise_half_widths_.end(), input.input.scales_size(),
                              input.noise * task_.observation().noise_level());
  noise_half_widths_.resize(compiled_->path.frame_size());
}

void Environment::CompileCritic() {
  if (rules_.observation().critic().empty()) return;
  ExpressionCompiler signals = Signals();
  ExpressionValue frame;
  for (const auto& [input, noise] : compiled_->critic_inputs) {
    const ExpressionValue scaled =
        signals.Builtin("value * scale", {{"value", {CompileInput(input, &signals).value().nodes}},
                                          {"scale", signals.Constants(View(input.scales()))}});
    std::ranges::copy(scaled.nodes, std::back_inserter(frame.nodes));
  }
  critic_frame_.resize(frame.nodes.size());
  signals.Output(frame, critic_frame_);
  make_critic_frame_ = signals.TakeProgram();
}

void Environment::CompileFallRules() {
  if (rules_.episode().fall_when().empty()) return;
  ExpressionCompiler signals = Signals();
  ExpressionValue rules;
  for (const auto& [name, text] : rules_.episode().fall_when())
    rules.nodes.push_back(signals.Builtin(text).nodes[0]);
  fall_rules_.resize(rules.nodes.size());
  signals.Output(rules, fall_rules_);
  apply_fall_rules_ = signals.TakeProgram();
}

LaneMask Environment::Fallen(LaneMask lanes, StepOutcome* outcome) {
  const auto note = [&](LaneMask fallen) {
    for (int lane = 0; lane < kLanes; ++lane) signals_.fell[lane] = HasLane(fallen, lane);
    return fallen;
  };
  const LaneMask fallen = note(simulation_.Fallen(lanes, task_.episode()) | OffPlan(lanes));
  if (fall_rules_.empty()) return fallen;
  apply_fall_rules_.Run();
  Diverge(LanesBeyond(fall_rules_, kLargestValue) & lanes & ~outcome->diverged,
          "a rule of episode.fall_when", outcome);
  return note(fallen | (LanesBeyond(fall_rules_, 0) & lanes));
}

void Environment::Prescribe(int lane, const Command& command, FootstepPlan plan) {
  prescribed_ |= OnlyLane(lane);
  prescribed_plans_[lane] = std::move(plan);
  if (followers_.empty()) stepper_.SetCommand(lane, command);
}

void Environment::Reset(LaneMask lanes) {
  if (lanes == 0) return;
  for (const int lane : EachLane(lanes)) {
    stepper_.Reset(
        lane, task_.episode().random_start_phase() ? random_.For(lane, Stream::kPhase).Unit() : 0);
    BeginCommands(lane);
    signals_.Reset(lane);
    ages_[lane] = 0;
    limits_[lane] = ControlSteps(task_, task_.episode().length_s());
  }
  disturbances_.Reset(task_, lanes, random_);
  simulation_.Reset(lanes, task_.randomization(), task_.episode(), random_);
  Foresee();
  MakeFrames(lanes);
}

void Environment::Foresee() {
  signals_.steps_to_hit = disturbances_.StepsToHit(task_, ages_);
  const int period = ControlSteps(task_, task_.commands().redraw_s());
  for (int lane = 0; lane < kLanes; ++lane)
    signals_.steps_to_command[lane] = static_cast<float>(period - ages_[lane] % period);
}

void Environment::CutShort(LaneMask lanes) {
  for (const int lane : EachLane(lanes))
    limits_[lane] = 1 + random_.For(lane, Stream::kFirstEpisode).Below(limits_[lane]);
}

void Environment::BeginCommands(int lane) {
  if (followers_.empty()) return DrawCommands(lane);
  Random random = random_.For(lane, Stream::kCommand);
  followers_[lane].Begin(HasLane(prescribed_, lane)
                             ? prescribed_plans_[lane]
                             : OnTheFloor(DrawPlan(task_.commands().footsteps(),
                                                   compiled_->path.interface().stance(), random)),
                         stepper_.phase(lane));
  FollowPlan(lane);
  signals_.SetTargets(lane, followers_[lane].TargetsAt(stepper_.phase(lane)));
}

void Environment::DrawCommands(int lane) {
  if (HasLane(prescribed_, lane)) return;
  const DrawnCommand drawn = DrawCommand(task_.commands(), random_.For(lane, Stream::kCommand));
  stepper_.SetCommand(lane, drawn.command);
  headings_rad_[lane] = drawn.heading_rad.value_or(NAN);
}

void Environment::FollowPlan(int lane) {
  const PlanFollower& follower = followers_[lane];
  stepper_.SetCommand(lane, follower.command());
  simulation_.LayStairs(lane, follower.plan(), follower.next());
}

StepOutcome Environment::Step(LaneMask lanes, std::span<const float> actions,
                              const Simulation::Watcher& watcher) {
  StepOutcome outcome;
  const int joints = compiled_->path.joints();
  for (const int lane : EachLane(AllSane(actions) ? 0 : lanes))
    Diverge(AllSane(Row(actions, lane, joints)) ? 0 : OnlyLane(lane), "the action", &outcome);
  signals_.Remember(stepper_, simulation_);
  stepper_.Act(actions);
  for (const int lane : EachLane(disturbances_.Apply(task_, lanes, ages_, random_, &simulation_)))
    signals_.hit_age_steps[lane] = signals_.age_steps[lane];
  Diverge(simulation_.Step(lanes & ~outcome.diverged, stepper_.targets_rad(), watcher),
          "the physics", &outcome);
  random_.NextStep();
  for (int& age : ages_) ++age;
  signals_.Update(simulation_);
  Foresee();
  for (const int lane : EachLane(followers_.empty() ? 0 : lanes & ~outcome.diverged)) {
    PlanFollower& follower = followers_[lane];
    const int next = follower.next();
    const auto& [left_m, right_m] = simulation_.soles_world_m();
    follower.Advance(stepper_.phase(lane), {InLane(left_m, lane), InLane(right_m, lane)});
    if (follower.next() != next) FollowPlan(lane);
    signals_.SetTargets(lane, follower.TargetsAt(stepper_.phase(lane)));
  }
  const LaneMask fallen = Fallen(lanes, &outcome);
  reward_->Evaluate();
  CheckReward(lanes & ~outcome.diverged, &outcome);

  const int redraw_steps = ControlSteps(task_, task_.commands().redraw_s());
  for (const int lane : EachLane(lanes)) {
    if (followers_.empty() && ages_[lane] % redraw_steps == 0) DrawCommands(lane);
    if (ages_[lane] >= limits_[lane]) outcome.timed_out |= OnlyLane(lane);
  }
  Diverge(MakeFrames(lanes & ~outcome.diverged), "an input", &outcome);
  outcome.fell = fallen & ~outcome.diverged;
  outcome.timed_out &= ~(fallen | outcome.diverged);
  return outcome;
}

LaneMask Environment::OffPlan(LaneMask lanes) const {
  LaneMask off = 0;
  for (const int lane :
       EachLane(!followers_.empty() && task_.episode().has_fall_off_plan_m() ? lanes : 0)) {
    for (int f = 0; f < 2; ++f) {
      const double miss_m = Distance(InLane(simulation_.soles_world_m()[f], lane),
                                     InLane(signals_.sole_targets_m[f], lane));
      if (miss_m > task_.episode().fall_off_plan_m()) off |= OnlyLane(lane);
    }
  }
  return off;
}

void Environment::CheckReward(LaneMask lanes, StepOutcome* outcome) const {
  const std::span<const Lanes> terms = reward_->terms();
  const float limit = kLargestValue / static_cast<float>(terms.size() + 1);
  if ((LanesBeyond(terms, limit) & lanes) == 0) return;
  for (int i = 0; std::cmp_less(i, terms.size()); ++i)
    Diverge(LanesBeyond(terms.subspan(i, 1), limit) & lanes, compiled_->shape.reward_names(i),
            outcome);
}

LaneMask Environment::MakeFrames(LaneMask lanes) {
  const v1::Heading& heading = task_.commands().heading();
  for (const int lane : EachLane(heading.enabled() ? lanes : 0)) {
    if (std::isnan(headings_rad_[lane])) continue;
    Command command = stepper_.command(lane);
    command.yaw_rate_rad_s = SteeringRadPerS(
        heading, headings_rad_[lane], InLane(simulation_.exact().world_from_base, lane).YawRad());
    stepper_.SetCommand(lane, command);
  }
  random_.FillUniform(Stream::kInputNoise, noise_half_widths_, stepper_.noise());
  simulation_.Sense(&stepper_.sensors());
  make_critic_frame_.Run();
  return lanes & (LanesBeyond(stepper_.MakeFrame(), kLargestValue) |
                  LanesBeyond(critic_frame_, kLargestValue));
}

void Environment::Transfer(LaneArchive& archive) {
  const int lane = archive.lane();
  random_.Transfer(archive);
  simulation_.Transfer(archive);
  disturbances_.Transfer(archive);
  stepper_.Transfer(archive);
  signals_.Transfer(archive);
  archive.Value(ages_[lane], limits_[lane]);
  archive.Rows(headings_rad_, critic_frame_);
  archive.Require(ages_[lane] >= 0 && ages_[lane] < limits_[lane]);
  if (followers_.empty()) return;
  followers_[lane].Transfer(archive);
  if (archive.loading() && archive.ok()) FollowPlan(lane);
}

}  // namespace stride
