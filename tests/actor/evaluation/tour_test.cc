#include "actor/evaluation/tour.h"

#include "tests/support.h"

namespace stride {
namespace {

TEST(TourTest, SteeringSlowsNearTheWaypointStopsThereAndDoesNotHunt) {
  WaypointSteering steering({{1, 2, 0}, 3}, {});
  const auto steer = [&](double y_m, double yaw_rad) {
    const Command command = steering.Steer({1, y_m, 0.7}, yaw_rad);
    return std::array{command.vx_m_s, command.vy_m_s, command.yaw_rate_rad_s};
  };
  const auto near = [](double vx, double vy, double turn) {
    return Pointwise(DoubleNear(1e-2), std::array{vx, vy, turn});
  };
  EXPECT_THAT(steer(0, 0), near(0, 0.5, 1));
  EXPECT_THAT(steer(1.8, kTwoPi / 4), near(0.3, 0, 1));
  EXPECT_THAT(steer(1.95, -3), near(0, 0, -0.425));
  EXPECT_THAT(steer(1.85, 3.01), near(0, 0, 0));
  EXPECT_THAT(steer(1.85, 3.1), near(0, 0, 0));
  EXPECT_THAT(steer(2.3, kTwoPi / 2), near(0, 0.45, -0.212));
}

TEST(TourTest, TheG1IsTheBenchmarksAndItsArmsWanderInMirrorImageInFrontOfIt) {
  const auto task = Task("g1-walk");
  const auto robot = TourRobot(*task, task->bundle.robot().tour()).value();
  const auto index = [&](const std::string& name) {
    return std::ranges::find(robot->joints, name + "_joint", &JointSpec::name) -
           robot->joints.begin();
  };
  EXPECT_NEAR(robot->rest_height_m, 0.757, 0.001);
  EXPECT_NEAR(robot->joints[index("left_elbow")].kp, 14.25, 0.01);
  EXPECT_NEAR(robot->joints[index("right_wrist_yaw")].kd, 1.068, 0.001);
  EXPECT_EQ(robot->joints[index("left_knee")].torque_limit_nm, 139);

  ArmPoses arms(*robot);
  ASSERT_EQ(arms.joints().size(), 14);
  const mjModel* model = robot->nominal.get();
  const Owned<mjData> data(mj_makeData(model));
  Random random(3);
  JointValues pose_rad = robot->RestPose();
  double furthest_rad = 0;
  for (int i = 0; i < 500; ++i) {
    pose_rad = arms.Next(pose_rad, random);
    ASSERT_EQ(pose_rad[index("left_shoulder_roll")], -pose_rad[index("right_shoulder_roll")]);
    ASSERT_EQ(pose_rad[index("left_elbow")], pose_rad[index("right_elbow")]);
    furthest_rad = std::max(furthest_rad, std::abs(pose_rad[index("left_shoulder_pitch")] - 0.2));
    for (int j = 0; const JointSpec& joint : robot->joints)
      data->qpos[joint.qpos_index] = pose_rad[j++];
    mj_kinematics(model, data.get());
    const Vector3 hand_m =
        Minus(VectorAt(data->xpos, mj_name2id(model, mjOBJ_BODY, "left_wrist_yaw_link")),
              VectorAt(data->xpos, mj_name2id(model, mjOBJ_BODY, "torso_link")));
    ASSERT_GT(hand_m[0], 0.05);
    ASSERT_LT(hand_m[2], 0.28);
  }
  EXPECT_GT(furthest_rad, 1);
}

TEST(TourTest, ARunIsTheSameAloneAndInABatch) {
  const auto task = Task("g1-walk");
  const auto policy = RandomPolicy(*task);
  Tour tour(task, TourRobot(*task, {}).value(), v1::ENGINE_BATCHED, {},
            policy->description().trained());
  const TourRun together = tour.Run(policy->network(), 1, 0, 5)[3],
                alone = tour.Run(policy->network(), 1, 3, 1)[0];
  EXPECT_FALSE(alone.completed);
  EXPECT_GT(alone.energy_j, 0);
  EXPECT_EQ(std::tie(together.survival_s, together.energy_j, together.yaw_error_rad),
            std::tie(alone.survival_s, alone.energy_j, alone.yaw_error_rad));
}

}  // namespace
}  // namespace stride
