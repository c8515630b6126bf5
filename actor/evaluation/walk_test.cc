#include "actor/evaluation/walk_test.h"

#include <cmath>

#include "actor/env/commands/footstep_modes.h"
#include "actor/evaluation/gait_meter.h"
#include "actor/evaluation/plan_meter.h"
#include "common/base/numbers.h"
#include "common/task/task.h"
#include "common/task/walk_verdict.h"

namespace stride {

namespace {

constexpr double kPushIntervalS = 4;

void SetRange(v1::Range* range, double min, double max) {
  range->set_min(min);
  range->set_max(max);
}

}  // namespace

Command TestCommand(const CompiledTask& compiled, const v1::TestSlice& slice, int index) {
  if (HasFootsteps(compiled.bundle.task())) return {};
  const v1::Conditions& conditions = slice.conditions();
  const double share = slice.episodes() > 1 ? index / (slice.episodes() - 1.0) : 0.5;
  return {conditions.has_vx_m_s()
              ? std::lerp(conditions.vx_m_s().min(), conditions.vx_m_s().max(), share)
              : std::lerp(0.1, 0.5, share),
          conditions.vy_m_s(), conditions.yaw_rate_rad_s()};
}

v1::Randomization TestRandomization(const v1::Conditions& conditions) {
  v1::Randomization ranges;
  SetRange(ranges.mutable_friction(), conditions.friction(), conditions.friction());
  SetRange(ranges.mutable_trunk_added_mass_kg(), conditions.payload_kg(), conditions.payload_kg());
  SetRange(ranges.mutable_actuation_delay_ms(), conditions.delay_ms(), conditions.delay_ms());
  SetRange(ranges.mutable_start_joint_offset_rad(), -0.02, 0.02);
  SetRange(ranges.mutable_start_velocity_m_s(), -0.05, 0.05);
  SetRange(ranges.mutable_start_spin_rad_s(), -0.05, 0.05);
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
  std::optional<Terrain> terrain =
      Terrain::For(TestRandomization(conditions).terrain(), Stream::kTest, 0);
  if (!terrain) return compiled.test_robot;
  Diagnostics already_checked;
  return RobotModel::Build(compiled.bundle, v1::Physics(), std::move(terrain), 0, &already_checked);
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

TestEpisode::TestEpisode(const CompiledTask& compiled, const Network& network,
                         const v1::TestSlice& slice, int index, FootstepPlan plan,
                         Simulation* simulation)
    : compiled_(compiled),
      network_(network),
      conditions_(slice.conditions()),
      simulation_(*simulation),
      random_(slice.seed(), Stream::kTest, index),
      shove_step_(ControlSteps(compiled.bundle.task(), ShoveAtS(index))) {
  if (HasFootsteps(compiled.bundle.task())) {
    course_.emplace(compiled.bundle.task()).Begin(std::move(plan), 0);
    simulation_.LayStairs(course_->plan(), 0);
  }
  simulation_.Reset(TestRandomization(conditions_), {}, random_, &state_);
  compiled.path.Reset(&memory_);
}

bool TestEpisode::Step(Command command, const Simulation::Watcher& watcher) {
  if (course_) {
    command = course_->command();
    simulation_.LayStairs(course_->plan(), course_->next());
  }
  const v1::Task& task = compiled_.bundle.task();
  compiled_.path.Observe(simulation_.Sense(), command, {}, &memory_);
  compiled_.path.Act(network_.Run(View(memory_.history()), &scratch_), command, &memory_,
                     &targets_rad_);
  if (conditions_.push_m_s() > 0 && steps_ > 0 &&
      steps_ % ControlSteps(task, kPushIntervalS) == 0) {
    const double vx_m_s = random_.Within(conditions_.push_m_s());
    simulation_.Push(vx_m_s, random_.Within(conditions_.push_m_s()));
  }
  if (steps_++ == shove_step_)
    Shove(conditions_.shove_m_s(), conditions_.shove_direction_deg() * kTwoPi / 360);
  if (!simulation_.Step(targets_rad_, watcher)) return false;
  if (course_) course_->Advance(memory_.phase(), simulation_.truth());
  return !HasFallen(simulation_.truth(), simulation_.robot().rest_height_m);
}

void TestEpisode::Shove(double speed_m_s, double direction_rad) {
  simulation_.Kick(Yawed({speed_m_s, 0, 0}, simulation_.truth().yaw_rad + direction_rad), {});
}

absl::StatusOr<v1::TestResult> WalkTest::Run(const v1::TestSlice& slice, const Network& network,
                                             const Simulation::Watcher& watcher) {
  if (std::string conditions = slice.conditions().SerializeAsString();
      !simulation_ || conditions != conditions_) {
    ABSL_ASSIGN_OR_RETURN(auto robot, TestRobot(*compiled_, slice.conditions()));
    simulation_.emplace(std::move(robot));
    conditions_ = std::move(conditions);
  }
  const v1::Task& task = compiled_->bundle.task();
  v1::TestResult result;
  for (int index = slice.first(); index < slice.first() + slice.count(); ++index) {
    const Command command = TestCommand(*compiled_, slice, index);
    const FootstepPlan plan = TestPlan(*compiled_, slice, index);
    TestEpisode episode(*compiled_, network, slice, index, plan, &*simulation_);
    GaitMeter meter(command, compiled_->path.interface().control_dt_s(), simulation_->WeightN());
    PlanMeter plan_meter(TestMode(*compiled_, slice, index), plan,
                         task.commands().footsteps().advance() == v1::ADVANCE_ON_ARRIVAL);
    bool upright = true;
    for (int step = 0;
         upright && !plan_meter.finished() && step < ControlSteps(task, slice.length_s()); ++step) {
      upright = episode.Step(command, watcher);
      if (upright && step >= ControlSteps(task, kUnscoredS)) meter.Add(simulation_->truth());
      if (upright && !plan.empty()) plan_meter.Add(episode.Progress(), simulation_->truth());
    }
    v1::EpisodeMeasures& measures = *result.add_episodes() = meter.Finish(upright);
    if (!plan.empty()) *measures.mutable_plan() = plan_meter.Finish(upright);
  }
  return result;
}

}  // namespace stride
