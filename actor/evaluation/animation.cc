#include "actor/evaluation/animation.h"

#include "actor/evaluation/walk_test.h"
#include "actor/physics/mujoco/mujoco_scene.h"
#include "common/base/numbers.h"
#include "common/task/task.h"

namespace stride {

namespace {

constexpr double kFrameS = 0.02;

void AddFrame(const Simulation& simulation, MujocoScene* scene, v1::Animation* animation) {
  constexpr std::array<std::string_view, 7> kTypes = {"plane",     "",         "sphere", "capsule",
                                                      "ellipsoid", "cylinder", "box"};
  scene->Show(simulation.physics(), 0);
  const mjModel& model = *scene->model();
  const mjData& data = *scene->data();
  for (int geom = 1; geom < model.ngeom; ++geom) {
    if (animation->shapes_size() < geom) {
      v1::AnimatedShape* shape = animation->add_shapes();
      shape->set_type(kTypes.at(model.geom_type[geom]));
      Assign(shape->mutable_size_m(), std::span(model.geom_size + 3 * geom, 3));
      Assign(shape->mutable_rgba(), std::span(model.geom_rgba + 4 * geom, 4));
    }
    std::array<double, 7> pose{};
    mju_copy3(pose.data(), data.geom_xpos + 3 * geom);
    mju_mat2Quat(pose.data() + 3, data.geom_xmat + 9 * geom);
    animation->mutable_shapes(geom - 1)->mutable_poses()->Add(pose.begin(), pose.end());
  }
  const BodyState state = simulation.StateOf(0);
  animation->mutable_base_m()->Add(state.position_world_m.begin(), state.position_world_m.end());
  for (const FootState& foot : state.feet)
    animation->add_ground_force_n(static_cast<float>(foot.force_world_n[2]));
}

}  // namespace

absl::StatusOr<v1::Animation> RecordAnimation(const std::shared_ptr<const CompiledTask>& compiled,
                                              const Network& network, double length_s) {
  v1::Animation animation;
  const double dt_s = compiled->test_robot->nominal->opt.timestep;
  const int64_t every = std::max(1L, std::lround(kFrameS / dt_s));
  animation.set_frame_s(static_cast<double>(every) * dt_s);
  const v1::Task& task = compiled->bundle.task();
  v1::TestSlice test = TestSubject{task, TrainedRangesOf(task)}.Sample({}, 0, 1, length_s);
  const v1::Footsteps& footsteps = task.commands().footsteps();
  if (HasFootsteps(task)) test.mutable_conditions()->set_rise_m(footsteps.rise_m().max());
  if (footsteps.modes().contains("stairs_up")) test.mutable_conditions()->set_mode("stairs_up");
  for (const auto& [at_m, heading_rad, lifts] : TestPlan(*compiled, test, 0)) {
    for (const double value : {at_m[0], at_m[1], at_m[2], heading_rad})
      animation.add_footsteps(static_cast<float>(value));
  }
  MujocoScene scene(*compiled->test_robot);
  int64_t steps = 0;
  ABSL_RETURN_IF_ERROR(WalkTest(compiled)
                           .Run(test, network,
                                [&](const Simulation& simulation) {
                                  if (steps++ % every == 0)
                                    AddFrame(simulation, &scene, &animation);
                                })
                           .status());
  return animation;
}

}  // namespace stride
