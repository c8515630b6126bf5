#include "services/python/trajectories.h"

#include "actor/evaluation/walk_test.h"
#include "common/task/command_bands.h"
#include "services/evaluation/local_runner.h"

namespace stride {

namespace {

void AddRow(const Simulation& simulation, double time_s, Trajectory* trajectory) {
  const auto add = [&](const char* name, std::span<const double> row) {
    Trajectory::Quantity& quantity = trajectory->quantities[name];
    quantity.width = row.size();
    quantity.values.insert(quantity.values.end(), row.begin(), row.end());
  };
  const BodyState state = simulation.StateOf(0);
  const auto& [w, x, y, z] = state.exact.world_from_base;
  const size_t joints = simulation.robot().driven;
  JointValues targets_rad{};
  for (size_t j = 0; j < joints; ++j) targets_rad[j] = simulation.actuators().targets_rad()[j][0];
  add("time_s", {&time_s, 1});
  add("position_world_m", state.position_world_m);
  add("orientation_wxyz", std::array{w, x, y, z});
  add("velocity_yaw_m_s", state.velocity_yaw_m_s);
  add("angular_velocity_rad_s", state.exact.angular_velocity_base_rad_s);
  add("joint_positions_rad", std::span(state.exact.joint_positions_rad).first(joints));
  add("joint_velocities_rad_s", std::span(state.exact.joint_velocities_rad_s).first(joints));
  add("joint_targets_rad", std::span(targets_rad).first(joints));
  add("joint_torques_nm", std::span(state.torques_nm).first(joints));
  add("foot_heights_m", std::array{state.feet[0].clearance_m, state.feet[1].clearance_m});
  add("foot_forces_n", std::array{state.feet[0].force_world_n[2], state.feet[1].force_world_n[2]});
}

}  // namespace

absl::StatusOr<std::vector<Trajectory>> RecordTrajectories(const Subject& subject,
                                                           const AssessOptions& options) {
  ABSL_RETURN_IF_ERROR(subject.Check(options.conditions));
  v1::TestSlice test = subject.tests().WalkTest(options.conditions, options.seed, options.episodes,
                                                options.length_s);
  test.set_on_training_engine(options.batched);
  const std::vector<v1::TestSlice> episodes = Slices(test, /*batched=*/false);
  std::vector<Trajectory> trajectories(episodes.size());
  std::vector<absl::Status> statuses(episodes.size());
  OnAllCores(episodes.size(), [&] {
    return [&, runner = std::make_shared<WalkTest>(subject.compiled)](size_t i) {
      int64_t ticks = 0;
      const auto result =
          runner->Run(episodes[i], subject.policy->network(), [&](const Simulation& simulation) {
            const RobotModel& robot = simulation.robot();
            if (++ticks % robot.substeps == 0)
              AddRow(simulation, static_cast<double>(ticks) * robot.timestep_s(), &trajectories[i]);
          });
      statuses[i] = result.status();
      if (result.ok()) trajectories[i].measures = Dump(ToJson(result->episodes(0)));
    };
  });
  for (const absl::Status& status : statuses) ABSL_RETURN_IF_ERROR(status);
  return trajectories;
}

}  // namespace stride
