#include <thread>

#include "actor/env/environment.h"
#include "common/policy/recorded_step.h"
#include "deploy/online/policy_client.h"
#include "services/platform/process.h"
#include "services/rpc/server.h"
#include "services/serving/control_session.h"
#include "services/serving/policy_service.h"
#include "tests/deploy/rig.h"
#include "tests/support.h"

namespace stride {

namespace {

v1::ControlRequest RequestFor(const Policy& policy, const SensorFrame& sensors,
                              const Command& command, uint64_t sequence) {
  v1::ControlRequest request;
  request.set_sequence(sequence);
  ToProto(command, request.mutable_command());
  v1::Readings* readings = request.mutable_readings();
  const auto [w, x, y, z] = sensors.world_from_base;
  readings->mutable_orientation()->set_w(w);
  readings->mutable_orientation()->set_x(x);
  readings->mutable_orientation()->set_y(y);
  readings->mutable_orientation()->set_z(z);
  readings->mutable_angular_velocity_rad_s()->set_x(sensors.angular_velocity_base_rad_s[0]);
  readings->mutable_angular_velocity_rad_s()->set_y(sensors.angular_velocity_base_rad_s[1]);
  readings->mutable_angular_velocity_rad_s()->set_z(sensors.angular_velocity_base_rad_s[2]);
  for (int j = policy.path().joints() - 1; j >= 0; --j) {
    v1::JointReading* joint = readings->add_joints();
    joint->set_name(policy.interface().joints(j).name());
    joint->set_position_rad(sensors.joint_positions_rad[j]);
    joint->set_velocity_rad_s(sensors.joint_velocities_rad_s[j]);
  }
  return request;
}

// Plays back whatever it is given, with the policy's joints in reverse.
struct Playback final : Hardware {
  std::vector<std::string> JointNames() const override { return names; }
  bool Read(Readings* out) override {
    *out = readings;
    std::reverse(out->sensors.joint_positions_rad.begin(),
                 out->sensors.joint_positions_rad.begin() + names.size());
    std::reverse(out->sensors.joint_velocities_rad_s.begin(),
                 out->sensors.joint_velocities_rad_s.begin() + names.size());
    return true;
  }
  void Write(const MotorCommands& /*commands*/) override {}

  std::vector<std::string> names;
  Readings readings;
};

TEST(ParityTest, TrainingServerAndRobotGiveTheSameTargets) {
  const auto policy = Policy::Load(Configs() / "policies/x2-robust.policy").value();
  const auto compiled =
      Task("x2-robust", {"observation.noise_level=0", "curricula=null", "randomization=null",
                         "randomization.friction=1", "physics.welded_joints=[]", "commands=null",
                         "episode.random_start_phase=false",
                         "commands={vx_m_s: 0.4, vy_m_s: 0.1, yaw_rate_rad_s: 0.5}"});
  Environment environment(compiled);
  environment.Seed(0, 0, 0);
  environment.Reset(OnlyLane(0));

  ControlSession session(policy);
  Playback robot;
  for (const auto* group : {&policy->interface().joints(), &policy->interface().frozen_joints()}) {
    for (const v1::PolicyJoint& joint : *group)
      robot.names.insert(robot.names.begin(), joint.name());
  }
  // The simulated robot's command does not rise gradually, and nor may this one's.
  Controller controller(&robot, {.ramp_s = 0,
                                 .still_s = 0,
                                 .max_acceleration_m_s2 = INFINITY,
                                 .max_yaw_acceleration_rad_s2 = INFINITY});
  ASSERT_THAT(controller.SetPolicy(policy), IsOk());
  ASSERT_THAT(controller.Arm(), IsOk());
  for (int step = -20; step <= 0; ++step) {
    robot.readings = {0.02 * step, environment.simulation().StateOf(0).exact};
    controller.Step(0.02 * step);
  }
  ASSERT_THAT(controller.Run(), IsOk());
  for (int step = 1; step <= 300; ++step) {
    environment.Observe(OnlyLane(0));
    const Command command = environment.stepper().command(0);
    robot.readings = {0.02 * step, environment.simulation().StateOf(0).exact};
    controller.SetVelocity(command);
    controller.Step(0.02 * step);
    v1::ControlResponse response;
    ASSERT_THAT(
        session.Handle(RequestFor(*policy, robot.readings.sensors, command, step), &response),
        IsOk());
    const std::span<const float> actions = environment.stepper().Infer(policy->network(), 1);
    ASSERT_EQ(environment.Step(OnlyLane(0), actions).Ended(), 0);
    for (int j = 0; j < 12; ++j) {
      const double trained_rad = environment.stepper().targets_rad()[j][0];
      ASSERT_NEAR(response.joints(j).target_rad(), trained_rad, 1e-5);
      ASSERT_NEAR(controller.motor_commands().joints[robot.names.size() - 1 - j].target_rad,
                  trained_rad, 1e-5);
    }
  }
  EXPECT_GT(std::abs(environment.simulation().StateOf(0).yaw_rad), 1);
}

class SessionTest : public testing::Test {
 protected:
  v1::ControlRequest Request(uint64_t sequence) const {
    return RequestFor(*policy_, {}, {0.3, 0, 0}, sequence);
  }
  static float Action(ControlSession& session, const v1::ControlRequest& request) {
    v1::ControlResponse response;
    EXPECT_THAT(session.Handle(request, &response), IsOk());
    return response.action(0);
  }

  std::shared_ptr<const Policy> policy_ = SmallPolicy();
  ControlSession session_{policy_}, undisturbed_{policy_};
};

TEST_F(SessionTest, ABadRequestIsRefusedByNameAndChangesNothing) {
  EXPECT_EQ(Action(session_, Request(1)), Action(undisturbed_, Request(1)));
  const auto refusal = [&](const std::function<void(v1::ControlRequest&, v1::Readings&)>& spoil) {
    v1::ControlRequest request = Request(2);
    spoil(request, *request.mutable_readings());
    v1::ControlResponse response;
    return session_.Handle(request, &response);
  };
  EXPECT_THAT(refusal([](auto&, auto& r) { r.mutable_joints()->RemoveLast(); }),
              FailsWith("missing", "hip"));
  EXPECT_THAT(refusal([](auto&, auto& r) { r.add_joints()->set_name("hip"); }),
              FailsWith("twice", "hip"));
  EXPECT_THAT(refusal([](auto&, auto& r) { r.mutable_joints(0)->set_velocity_rad_s(NAN); }),
              FailsWith("knee"));
  EXPECT_THAT(refusal([](auto&, auto& r) { r.clear_orientation(); }), FailsWith("orientation"));
  EXPECT_THAT(refusal([](auto&, auto& r) { r.mutable_angular_velocity_rad_s()->set_y(NAN); }),
              FailsWith("angular"));
  EXPECT_THAT(refusal([](auto& q, auto&) { q.mutable_command()->set_vy_m_s(NAN); }),
              FailsWith("command"));
  EXPECT_THAT(refusal([](auto&, auto& r) { r.mutable_joints(0)->set_position_rad(30); }),
              FailsWith("joint_range of knee"));
  EXPECT_THAT(refusal([](auto&, auto& r) { r.mutable_angular_velocity_rad_s()->set_y(200); }),
              FailsWith("spin"));
  EXPECT_THAT(refusal([](auto&, auto& r) { r.mutable_joints(1)->set_temperature_c(130); }),
              FailsWith("overheated of hip"));
  EXPECT_THAT(refusal([](auto& q, auto&) { q.set_sequence(1); }), FailsWith("must rise"));
  EXPECT_THAT(refusal([](auto& q, auto&) { q.set_sequence(UINT64_MAX); }), FailsWith("jumped"));
  EXPECT_THAT(refusal([](auto& q, auto&) { q.add_applied_action(0); }),
              FailsWith("applied_action"));
  EXPECT_THAT(refusal([](auto& q, auto&) { q.mutable_memory(); }), FailsWith("memory"));
  EXPECT_EQ(Action(session_, Request(2)), Action(undisturbed_, Request(2)));
}

TEST_F(SessionTest, AnImuThatFreezesIsRefused) {
  absl::Status status;
  uint64_t sequence = 0;
  while (status.ok() && sequence < 100) {
    v1::ControlRequest request = Request(++sequence);
    request.mutable_readings()->mutable_angular_velocity_rad_s()->set_x(
        1e-3 * std::min<double>(sequence, 20));
    v1::ControlResponse response;
    status = session_.Handle(request, &response);
  }
  EXPECT_THAT(status, FailsWith("frozen_imu"));
  EXPECT_NEAR(sequence, 26, 1);
}

TEST_F(SessionTest, AGapAdvancesTheClockAndTheHistory) {
  const auto holding_still = [&](uint64_t sequence) {
    v1::ControlRequest request = Request(sequence);
    request.mutable_applied_action()->resize(2, 0.5);
    return request;
  };
  Action(session_, holding_still(1));
  for (int sequence = 1; sequence < 9; ++sequence) Action(undisturbed_, holding_still(sequence));
  EXPECT_EQ(Action(session_, holding_still(9)), Action(undisturbed_, holding_still(9)));
}

// A real server of one policy.
struct Server {
  explicit Server(const std::shared_ptr<const Policy>& policy,
                  const std::string& address = "127.0.0.1:0")
      : store(policy), rpc(RpcServer::Start({address}, {&service}, 1 << 20).value()) {}

  PolicyStore store;
  ServingObserver nobody;
  PolicyService service{&store, Access(""), &nobody};
  std::unique_ptr<RpcServer> rpc;
};

void WaitFor(const std::function<bool()>& condition) {
  while (!condition()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

TEST(PolicyClientTest, CachesBootsOfflineAndKeepsTheLastGoodPolicy) {
  const TemporaryFolder folder;
  const Path cache = folder.Write("cache.policy", SmallPolicy(5)->bytes().substr(0, 100));
  std::atomic<int> refusals = 0;
  ClientOptions options{.server = "", .cache = cache, .log = [&](const std::string& text) {
                          refusals += text.starts_with("refused");
                        }};
  {
    const Server server(SmallPolicy(1));
    options.server = server.rpc->address().ToString();
    Rig rig;
    const auto client = PolicyClient::Start(options, &rig.controller).value();
    WaitFor([&] { return client->up_to_date(); });
  }
  Rig rig;
  const auto client = PolicyClient::Start(options, &rig.controller).value();
  rig.Raise();
  EXPECT_EQ(rig.AskToRun(), State::kRunning);

  v1::Policy walker = SmallPolicyDescription(2);
  walker.mutable_trained()->set_stands(false);
  const Server server(Policy::Create(walker).value(), options.server);
  WaitFor([&] { return refusals > 0; });
  EXPECT_EQ(Policy::Load(cache).value()->sha256(), SmallPolicy(1)->sha256());
}

TEST(PolicyClientTest, AfterGapsAndAServerRestartTheServerAgreesWithTheRobot) {
  const TemporaryFolder folder;
  std::optional<Server> server(std::in_place, SmallPolicy());
  const std::string address = server->rpc->address().ToString();
  Rig rig, local;
  const auto client =
      PolicyClient::Start({.server = address, .cache = folder.path() / "cache", .query = true},
                          &rig.controller)
          .value();
  WaitFor([&] { return client->up_to_date(); });
  ASSERT_THAT(local.controller.SetPolicy(SmallPolicy()), IsOk());
  Random random(1);
  // Most periods are over before any reply can come. A period is compared once both have acted.
  const auto run_until_served = [&](int64_t steps) {
    for (int period = 0; rig.controller.counts().server_steps < steps; ++period) {
      rig.sensors.joint_positions_rad[0] = local.sensors.joint_positions_rad[0] =
          random.Within(0.1);
      rig.Run(0.002);
      if (period % 5 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
      rig.Run(0.018);
      local.Run(0.02);
      ASSERT_EQ(rig.written.joints[Rig::kHip].target_rad,
                local.written.joints[Rig::kHip].target_rad);
    }
  };
  for (Rig* each : {&rig, &local}) {
    each->Raise();
    ASSERT_THAT(each->controller.Run(), IsOk());
  }
  run_until_served(20);
  server.emplace(SmallPolicy(), address);
  run_until_served(40);
  EXPECT_GT(rig.controller.counts().covered_steps, 0);
}

TEST(MachineTest, CoresFollowTheCpuQuota) {
  const TemporaryFolder cgroup;
  const int all = UsableCores(cgroup.path());
  cgroup.Write("cpu.max", "max 100000\n");
  EXPECT_EQ(UsableCores(cgroup.path()), all);
  cgroup.Write("cpu.max", "50000 100000\n");
  EXPECT_EQ(UsableCores(cgroup.path()), 1);
}

TEST(MachineTest, TheQuotaMayBeOnItsOwnCgroupOrOneAboveIt) {
  for (const auto& [line, file, text] : std::vector<std::array<std::string, 3>>{
           {"0::/jobs/mine", "jobs/mine/cpu.max", "100000 100000"},
           {"0::/jobs/mine", "jobs/cpu.max", "100000 100000"},
           {"3:cpu,cpuacct:/jobs", "cpu/jobs/cpu.cfs_quota_us", "100000"}}) {
    const TemporaryFolder cgroups;
    ASSERT_THAT(MakeFolders((cgroups.path() / file).parent_path()), IsOk());
    cgroups.Write(file, text);
    cgroups.Write("cpu/jobs/cpu.cfs_period_us", "100000");
    EXPECT_EQ(UsableCores(cgroups.path(), cgroups.Write("mine", "1:memory:/other\n" + line + "\n")),
              1)
        << file;
    EXPECT_EQ(UsableCores(cgroups.path(), cgroups.Write("other", "0::/other\n")),
              UsableCores(cgroups.path() / "none"));
  }
}

}  // namespace

}  // namespace stride
