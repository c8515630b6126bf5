#include "actor/evaluation/walk_test.h"

#include <cmath>

#include "actor/env/commands/footstep_modes.h"
#include "actor/evaluation/gait_meter.h"
#include "actor/evaluation/plan_meter.h"
#include "common/base/numbers.h"
#include "common/task/task.h"

namespace stride {

namespace {

constexpr double kPushIntervalS = 4, kPunchIntervalS = 3;

void SetRange(v1::Range* range, double min, double max) {
  range->set_min(min);
  range->set_max(max);
}

}  // namespace

v1::Randomization TestRandomization(const v1::Conditions& conditions) {
  v1::Randomization ranges;
  SetRange(ranges.mutable_friction(), conditions.friction(), conditions.friction());
  SetRange(ranges.mutable_trunk_added_mass_kg(), conditions.payload_kg(), conditions.payload_kg());
  SetRange(ranges.mutable_actuation_delay_ms(), conditions.delay_ms(), conditions.delay_ms());
  SetRange(ranges.mutable_start_joint_offset_rad(), -0.02, 0.02);
  SetRange(ranges.mutable_start_velocity_m_s(), -0.05, 0.05);
  SetRange(ranges.mutable_start_spin_rad_s(), -0.05, 0.05);
  ranges.mutable_push()->set_interval_s(kPushIntervalS);
  ranges.mutable_push()->set_speed_m_s(conditions.push_m_s());
  ranges.mutable_punch()->set_interval_s(kPunchIntervalS);
  SetRange(ranges.mutable_punch()->mutable_force_n(), conditions.punch_n(), conditions.punch_n());
  v1::Terrain* terrain = ranges.mutable_terrain();
  if (const double bumps = conditions.bump_height_m(); bumps > 0)
    SetRange(terrain->mutable_bump_height_m(), bumps, bumps);
  if (const double slope = conditions.slope_deg(); slope > 0)
    SetRange(terrain->mutable_slope_deg(), slope, slope);
  if (const double steps = conditions.step_height_m(); steps > 0)
    SetRange(terrain->mutable_step_height_m(), steps, steps);
  return ranges;
}

absl::StatusOr<std::shared_ptr<const RobotModel>> TestRobot(const CompiledTask& compiled,
                                                            const v1::Conditions& conditions) {
  if (const std::string why = compiled.ConditionsProblem(conditions); !why.empty())
    return Invalid(why);
  GroundLayout ground = compiled.test_robot->ground;
  if (IsRough(TestRandomization(conditions).terrain())) ground.terrain_key = TestKey(0, 0);
  if (!ground.terrain_key && !conditions.soles_only()) return compiled.test_robot;
  return compiled.BuildTestRobot(
      compiled.bundle, ground, conditions.soles_only() ? v1::COLLISIONS_SOLES : v1::COLLISIONS_ALL);
}

v1::Episode TestFallRules() {
  v1::Episode rules;
  rules.set_fall_on_body_contact(true);
  rules.set_fall_tilt_deg(60);
  rules.set_fall_height_fraction(0.5);
  return rules;
}

v1::Task TestRules(v1::Task task, const v1::Conditions& conditions) {
  *task.mutable_randomization() = TestRandomization(conditions);
  *task.mutable_episode() = TestFallRules();
  task.mutable_observation()->set_noise_level(0);
  task.mutable_observation()->clear_critic();
  task.clear_reward();
  task.clear_curricula();
  return task;
}

std::string TestMode(const CompiledTask& compiled, const v1::TestSlice& slice, int index) {
  const std::vector<std::string> modes = ModesOf(compiled.bundle.task().commands().footsteps());
  return modes.empty() || slice.conditions().has_mode() ? slice.conditions().mode()
                                                        : modes[index % modes.size()];
}

FootstepPlan TestPlan(const CompiledTask& compiled, const v1::TestSlice& slice, int index) {
  if (!HasFootsteps(compiled.bundle.task())) return {};
  Random random(slice.seed(), Stream::kTestPlan, index);
  const PlanRecipe recipe{compiled.bundle.task().commands().footsteps(),
                          compiled.path.interface().stance(), slice.conditions().rise_m()};
  return OnTheFloor(DrawPlan(TestMode(compiled, slice, index), recipe, random));
}

Shoves::Shoves(const v1::Task& task, const v1::Conditions& conditions, double length_s,
               uint64_t seed, int index)
    : speed_m_s_(conditions.shove_m_s()) {
  if (!conditions.has_random_shoves())
    planned_.emplace_back(ControlSteps(task, ShoveAtS(index)),
                          conditions.shove_direction_deg() * kTwoPi / 360);
  // Evenly spaced, and then each at any phase of the gait.
  Random random(TestKey(seed, index), Stream::kPush, 0);
  for (int count = conditions.random_shoves(), i = 1; i <= count; ++i) {
    const double at_s = length_s * i / (count + 1) + random.Within(0.5);
    planned_.emplace_back(ControlSteps(task, at_s), random.Within(kTwoPi / 2));
  }
}

void Shoves::Apply(int step, int lane, Simulation* simulation) const {
  for (const auto& [due, direction_rad] : planned_) {
    if (step == due) Shove(lane, speed_m_s_, direction_rad, simulation);
  }
}

void Shove(int lane, double speed_m_s, double direction_rad, Simulation* simulation) {
  simulation->Kick(lane,
                   Yawed({speed_m_s, 0, 0}, simulation->StateOf(lane).yaw_rad + direction_rad), {});
}

absl::StatusOr<std::unique_ptr<TestEpisodes>> TestEpisodes::Create(
    const std::shared_ptr<const CompiledTask>& compiled, const v1::TestSlice& slice) {
  ABSL_ASSIGN_OR_RETURN(auto robot, TestRobot(*compiled, slice.conditions()));
  return std::unique_ptr<TestEpisodes>(new TestEpisodes(compiled, std::move(robot), slice));
}

TestEpisodes::TestEpisodes(const std::shared_ptr<const CompiledTask>& compiled,
                           std::shared_ptr<const RobotModel> robot, const v1::TestSlice& slice)
    : conditions_(slice.conditions()),
      length_s_(slice.length_s()),
      environment_(compiled, std::move(robot),
                   slice.on_training_engine() ? compiled->engine : v1::ENGINE_MUJOCO,
                   TestRules(compiled->bundle.task(), conditions_)) {}

void TestEpisodes::Begin(int lane, uint64_t seed, int index, const Command& command,
                         FootstepPlan plan) {
  environment_.Seed(lane, TestKey(seed, index), 0);
  environment_.Prescribe(lane, command, std::move(plan));
  environment_.Reset(OnlyLane(lane));
  shoves_[lane] = {environment_.task(), conditions_, length_s_, seed, index};
}

LaneMask TestEpisodes::Step(LaneMask lanes, const Network& network,
                            const Simulation::Watcher& watcher) {
  environment_.Observe(lanes);
  for (const int lane : EachLane(lanes))
    shoves_[lane].Apply(environment_.age(lane), lane, &environment_.simulation());
  const StepOutcome outcome = environment_.Step(
      lanes, environment_.stepper().Infer(network, std::bit_width(lanes)), watcher);
  return lanes & ~(outcome.fell | outcome.diverged);
}

absl::StatusOr<v1::TestResult> WalkTest::Run(const v1::TestSlice& slice, const Network& network,
                                             const Simulation::Watcher& watcher) {
  std::string setting = absl::StrCat(slice.on_training_engine(), " ", slice.length_s(), " ",
                                     slice.conditions().SerializeAsString());
  if (setting != setting_) {
    ABSL_ASSIGN_OR_RETURN(episodes_, TestEpisodes::Create(compiled_, slice));
    setting_ = std::move(setting);
  }
  v1::TestResult result;
  for (int done = 0; done < slice.count(); done += kLanes)
    RunBatch(slice, slice.first() + done, std::min(kLanes, slice.count() - done), network, watcher,
             &result);
  return result;
}

void WalkTest::RunBatch(const v1::TestSlice& slice, int first, int count, const Network& network,
                        const Simulation::Watcher& watcher, v1::TestResult* result) {
  const v1::Task& task = compiled_->bundle.task();
  Environment& environment = episodes_->environment();
  std::vector<GaitMeter> gaits;
  std::vector<PlanMeter> plans;
  for (int lane = 0, index = first; lane < count; ++lane, ++index) {
    const FootstepPlan plan = TestPlan(*compiled_, slice, index);
    episodes_->Begin(lane, slice.seed(), index,
                     GivenCommand(slice, TestCommand(slice, index).command), plan);
    const RobotModel& robot = environment.simulation().robot();
    gaits.emplace_back(compiled_->path.interface().control_dt_s(),
                       environment.simulation().weight_n()[lane], robot.rest_height_m,
                       robot.driven_joints());
    plans.emplace_back(TestMode(*compiled_, slice, index), plan,
                       task.commands().footsteps().advance() == v1::ADVANCE_ON_ARRIVAL);
  }
  LaneMask running = FirstLanes(count), finished = 0;
  for (int step = 0; running != 0 && step < ControlSteps(task, slice.length_s()); ++step) {
    running = episodes_->Step(running, network, watcher);
    for (const int lane : EachLane(running)) {
      const BodyState state = environment.simulation().StateOf(lane);
      if (step >= ControlSteps(task, kUnscoredS)) {
        gaits[lane].Add(state);
        gaits[lane].AddTargets(environment.stepper().TargetsOf(lane));
      }
      if (HasFootsteps(task)) plans[lane].Add(environment.PlanProgress(lane), state);
      if (plans[lane].finished()) finished |= OnlyLane(lane);
    }
    running &= ~finished;
  }
  for (int lane = 0; lane < count; ++lane) {
    const bool upright = HasLane(running | finished, lane);
    v1::EpisodeMeasures& measures = *result->add_episodes() = gaits[lane].Finish(upright);
    if (HasFootsteps(task)) {
      *measures.mutable_plan() = plans[lane].Finish(upright);
    } else {
      SetCommand(slice, TestCommand(slice, first + lane), &measures);
    }
  }
}

}  // namespace stride
