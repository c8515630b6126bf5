#include "actor/walk_test.h"

#include <cmath>

#include "actor/gait_meter.h"
#include "common/numbers.h"
#include "common/task.h"
#include "common/walk_verdict.h"

namespace stride {

namespace {

constexpr double kPushIntervalS = 4;

void SetRange(v1::Range* range, double min, double max) {
  range->set_min(min);
  range->set_max(max);
}

}  // namespace

absl::Status CheckPayload(const RobotModel& robot, const v1::Conditions& conditions) {
  const double trunk_kg = robot.nominal->body_mass[robot.base];
  return conditions.payload_kg() > -trunk_kg
             ? absl::OkStatus()
             : Invalid("payload: the trunk weighs only ", trunk_kg, " kg");
}

Command TestCommand(const v1::TestSlice& slice, int index) {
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
  return ranges;
}

WalkTest::WalkTest(std::shared_ptr<const Problem> problem)
    : problem_(std::move(problem)), plant_(problem_->test_robot) {}

absl::StatusOr<v1::TestResult> WalkTest::Run(const v1::TestSlice& slice, const Network& network) {
  ABSL_RETURN_IF_ERROR(CheckPayload(plant_.robot(), slice.conditions()));
  v1::TestResult result;
  for (int i = 0; i < slice.count(); ++i) {
    *result.add_episodes() = RunEpisode(slice, slice.first() + i, network);
  }
  return result;
}

v1::EpisodeMeasures WalkTest::RunEpisode(const v1::TestSlice& slice, int index,
                                         const Network& network) {
  const v1::Task& task = problem_->bundle.task();
  const ControlPath& path = problem_->path;
  const Command command = TestCommand(slice, index);
  Random random(slice.seed(), Stream::kTest, index);
  plant_.Reset(TestRandomization(slice.conditions()), {}, random, &state_);
  v1::ControlMemory memory;
  path.Reset(&memory);
  GaitMeter meter(command, path.interface().control_dt_s(), plant_.WeightN());
  const double push_m_s = slice.conditions().push_m_s();
  JointValues targets_rad{};
  for (int step = 0; step < ControlSteps(task, slice.length_s()); ++step) {
    path.Observe(plant_.Sense(), command, {}, &memory);
    path.Act(network.Run(View(memory.history()), &scratch_), command, &memory, &targets_rad);
    if (push_m_s > 0 && step > 0 && step % ControlSteps(task, kPushIntervalS) == 0) {
      const double vx_m_s = random.Within(push_m_s);
      plant_.Push(vx_m_s, random.Within(push_m_s));
    }
    if (!plant_.Step(targets_rad) || HasFallen(plant_.truth(), plant_.robot().rest_height_m)) {
      return meter.Finish(false);
    }
    if (step >= ControlSteps(task, kUnscoredS)) meter.Add(plant_.truth());
  }
  return meter.Finish(true);
}

}  // namespace stride
