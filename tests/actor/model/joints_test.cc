// Which joints a task drives, holds and welds.
#include "actor/model/joints.h"

#include "absl/strings/str_replace.h"
#include "actor/model/kinematics.h"
#include "tests/support.h"

namespace stride {

namespace {

std::map<std::string, v1::PolicyJoint> ByName(
    const google::protobuf::RepeatedPtrField<v1::PolicyJoint>& joints) {
  std::map<std::string, v1::PolicyJoint> named;
  for (const v1::PolicyJoint& joint : joints) named[joint.name()] = joint;
  return named;
}

TEST(JointsTest, ShippedRobotsAreWholeAndTheirPoliciesDriveTheLegs) {
  for (const auto& [task, joints, mass_kg] :
       {std::tuple{"g1-walk", 29, 35.11}, {"x2-walk", 31, 41.97}, {"jvrc1-footsteps", 32, 62.4}}) {
    const auto compiled = Task(task);
    const RobotModel& robot = *compiled->test_robot;
    EXPECT_EQ(robot.joints.size(), joints);
    EXPECT_EQ(robot.driven, 12);
    EXPECT_NEAR(mj_getTotalmass(robot.nominal.get()), mass_kg, 0.01);
    EXPECT_EQ(std::ranges::count(robot.joints, v1::JOINT_ROLE_OTHER, &JointSpec::role), 0);
  }
  EXPECT_EQ(Task("x2-walk")->path.frame_size(), 47);
}

TEST(JointsTest, ATaskDrivesTheJointsItChoosesEachWithItsScale) {
  const auto compiled = Task("g1-walk", {"control={joints: [waist, legs], action_scales_rad: "
                                         "{waist: 0.1, waist_yaw: 0.4, knee: 0.5}}"});
  const auto policy = RandomPolicy(*compiled);
  const v1::PolicyInterface& interface = policy->interface();
  ASSERT_EQ(interface.joints_size(), 15);
  EXPECT_EQ(interface.frozen_joints_size(), 14);
  EXPECT_EQ(interface.joints(0).name(), "waist_yaw_joint");
  EXPECT_EQ(compiled->shape.action_mirror().signs(0), -1);
  const JointValues targets_rad = policy->Runner().Act(std::vector<float>(15, 0.5));
  // The waist's yaw, roll and pitch; then a hip's pitch, roll and yaw, and a knee, from their rest.
  EXPECT_THAT(std::span(targets_rad).first(7),
              Pointwise(DoubleNear(1e-6), {0.2, 0.05, 0.05, 0.025, 0.125, 0.125, 0.55}));
}

TEST(JointsTest, ATaskSetsGainsForTheJointsItChooses) {
  const auto compiled =
      Task("g1-walk",
           {"control={kp: {legs: 70, knee: 200, arms: 15}, kd: {knee: 5}, stiffness_factor: 2}"});
  auto driven = ByName(compiled->path.interface().joints()),
       held = ByName(compiled->path.interface().frozen_joints());
  EXPECT_THAT((std::array{driven["left_hip_yaw_joint"].kp(), driven["right_knee_joint"].kp(),
                          driven["right_knee_joint"].kd(), held["left_elbow_joint"].kp(),
                          held["waist_yaw_joint"].kp()}),
              ElementsAre(140, 400, 5, 15, 300));
}

TEST(JointsTest, WithLegCollisionsTheLegsHitEachOtherAndAllHitsTheGround) {
  // The pairs that touch when a hand is pressed into the trunk and the legs are crossed.
  const auto touching = [](const std::string& collisions, double height_m) {
    const auto compiled = Task("g1-walk", {"physics.collisions=" + collisions});
    const mjModel* model = compiled->robot->nominal.get();
    const Owned<mjData> data(mj_makeData(model));
    data->qpos[2] = height_m;
    for (const auto& [joint, angle_rad] :
         {std::pair{"left_shoulder_roll_joint", -0.5}, {"left_hip_roll_joint", -0.4}})
      data->qpos[model->jnt_qposadr[mj_name2id(model, mjOBJ_JOINT, joint)]] = angle_rad;
    mj_fwdPosition(model, data.get());
    std::string pairs;
    for (const mjContact& contact : std::span(data->contact, data->ncon)) {
      for (const int geom : contact.geom)
        absl::StrAppend(&pairs, mj_id2name(model, mjOBJ_BODY, model->geom_bodyid[geom]), " ");
    }
    return pairs;
  };
  EXPECT_THAT(touching("all", 2), AllOf(HasSubstr("elbow"), HasSubstr("knee")));
  EXPECT_THAT(touching("legs", 2), AllOf(testing::Not(HasSubstr("elbow")), HasSubstr("knee")));
  EXPECT_THAT(touching("legs", -1), HasSubstr("world left_elbow_link"));
}

TEST(JointsTest, ALimitFactorNeverWidensARangeAndAPenalisedTrunkIsStillATrunk) {
  v1::TaskBundle bundle = Task("g1-walk")->bundle;
  bundle.set_mjcf(absl::StrReplaceAll(bundle.mjcf(), {{"-0.087267 2.8798", "0.1 2.4"}}));
  bundle.mutable_task()->mutable_control()->set_position_limit_factor(0.9);
  bundle.mutable_robot()->add_penalized_links("torso_link");
  const auto robot = CompiledTask::Create(bundle).value()->robot;
  EXPECT_THAT((std::array{robot->joints[3].min_rad, robot->joints[3].max_rad}),
              Pointwise(DoubleNear(1e-9), {0.215, 2.285}));
  EXPECT_TRUE(robot->roles[robot->payload].trunk && robot->roles[robot->payload].penalized);
}

TEST(JointsTest, AnEditedPoseIsMirroredAndReachesTheRobotLibrary) {
  const auto held = ByName(
      Task("g1-walk", {"control.pose_rad={shoulder_roll: 0.2, elbow: 0.6, right_elbow_joint: 0.9}"})
          ->path.interface()
          .frozen_joints());
  EXPECT_EQ(held.at("left_shoulder_roll_joint").rest_rad(), 0.2);
  EXPECT_EQ(held.at("right_shoulder_roll_joint").rest_rad(), -0.2);
  EXPECT_EQ(held.at("left_elbow_joint").rest_rad(), 0.6);
  EXPECT_EQ(held.at("right_elbow_joint").rest_rad(), 0.9);
}

TEST(JointsTest, WeldsAreForTrainingOnlyAndLeaveEveryLinkWhereThePoseHasIt) {
  const auto compiled = Task("g1-walk", {"physics.welded_joints=[wrists]",
                                         "control.pose_rad={wrist_pitch: 0.7, wrist_yaw: -0.4}"});
  EXPECT_EQ(compiled->robot->joints.size(), 23);
  EXPECT_EQ(compiled->test_robot->joints.size(), 29);
  const Kinematics welded(*compiled->robot), whole(*compiled->test_robot);
  const size_t size = 3 * whole.model()->nbody;
  EXPECT_THAT(std::span(welded.data()->xipos, size),
              Pointwise(DoubleNear(1e-9), std::span(whole.data()->xipos, size)));
}

TEST(JointsTest, MistakesAreNamed) {
  for (const auto& [setting, cause] : std::vector<std::pair<std::string, std::string>>{
           {"control.joints=[legs, wiast]", "unknown joint, role or group 'wiast'"},
           {"control.joints=[head]", "covers none"},
           {"control.joints=[legs, left_elbow_joint]", "but not its mirror, 'right_elbow_joint'"},
           {"control.action_scales_rad={left_knee_joint: 0.3}", "same scale as its mirror"},
           {"control.action_scales_rad={knee: 30}", "out of range"},
           {"control.pose_rad={elbow: 3}",
            "control.pose_rad.elbow: 3 is outside the joint's range"},
           {"control.pose_rad={left_knee_joint: 0.5}", "not the mirror image"},
           {"physics.welded_joints=[waist]", "'waist_yaw_joint' carries"},
           {"randomization.wander.joints=['*finger*']", "unknown joint"}}) {
    EXPECT_THAT(TryTask("g1-walk", {setting}), FailsWith(cause)) << setting;
  }
}

TEST(JointsTest, AJointThatTheModelHasWeldedKeepsItsPose) {
  v1::TaskBundle bundle;
  const Path old = Path(STRIDE_SOURCE_DIR) / "tests/fixtures/format-1/x2.policy";
  ASSERT_TRUE(bundle.ParseFromString(Policy::Load(old).value()->description().task_bundle()));
  EXPECT_EQ(CompiledTask::Create(bundle).value()->path.interface().frozen_joints_size(), 19);
  (*bundle.mutable_task()->mutable_control()->mutable_pose_rad())["left_elbow_joint"] = -1;
  EXPECT_THAT(CompiledTask::Create(bundle), FailsWith("'left_elbow_joint' welded"));
}

}  // namespace

}  // namespace stride
