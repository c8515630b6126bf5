#include "actor/evaluation/tour.h"

#include <algorithm>
#include <cmath>

#include "actor/evaluation/walk_test.h"
#include "common/policy/trained_ranges.h"
#include "common/task/task.h"

namespace stride {

namespace {

// The benchmark's G1: its weight, and its base's heights over that of its stance.
constexpr double kG1WeightN = 35.11 * 9.81, kStartHeight = 0.793 / 0.757,
                 kFallenHeight = 0.2 / 0.757;

constexpr double kDiscRadiusM = 0.75, kDiscAheadM = 0.3;
constexpr double kArmPoseS = 0.5, kArmRadPerS = 10 * kTwoPi;
constexpr double kPunchAfterS = 0.1, kPunchS = 0.08, kHardestPunchN = 500, kPunchRampS = 60;

v1::Task TourRules(const CompiledTask& compiled, const RobotModel& robot) {
  v1::Task task = TestRules(compiled.bundle.task(), {});
  task.clear_randomization();
  task.mutable_randomization()->mutable_friction()->set_min(1);
  task.mutable_randomization()->mutable_friction()->set_max(1);
  task.clear_episode();
  v1::Episode* episode = task.mutable_episode();
  episode->set_start_height_m(kStartHeight * robot.rest_height_m);
  episode->set_fall_on_trunk_contact(false);
  episode->set_fall_height_fraction(kFallenHeight);
  // Another robot than the benchmark's may lie on the ground with its base above that height.
  episode->set_fall_on_body_contact(compiled.bundle.robot().tour().ByteSizeLong() == 0);
  return task;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const RobotModel>> TourRobot(const CompiledTask& compiled,
                                                            const v1::TourSetup& setup) {
  if (HasFootsteps(compiled.bundle.task()))
    return Invalid("the tour needs a policy that takes velocity commands");
  v1::TaskBundle bundle = compiled.bundle;
  v1::Control* control = bundle.mutable_task()->mutable_control();
  control->set_torque_limit_factor(1);
  control->set_position_limit_factor(1);
  control->set_implicit_damping(false);
  if (!setup.stance_rad().empty()) *control->mutable_pose_rad() = setup.stance_rad();
  ABSL_ASSIGN_OR_RETURN(auto robot, compiled.BuildTestRobot(bundle, {}));
  mjModel* model = robot->nominal.get();
  for (JointSpec& joint : robot->joints) {
    double& inertia = model->dof_armature[joint.dof_index];
    inertia = ValueFor(joint, setup.rotor_inertias_kg_m2(), robot->joints).value_or(inertia);
    if (setup.has_joint_damping()) model->dof_damping[joint.dof_index] = setup.joint_damping();
    if (setup.has_joint_friction_nm())
      model->dof_frictionloss[joint.dof_index] = setup.joint_friction_nm();
    joint.speed_limit_rad_s = Engine::kAbsurdSpeed;
    if (!Covers("arms", joint) || inertia == 0) continue;
    joint.kp = inertia * Square(kArmRadPerS);
    joint.kd = 4 * inertia * kArmRadPerS;
  }
  return robot;
}

Tour::Tour(const std::shared_ptr<const CompiledTask>& compiled,
           const std::shared_ptr<const RobotModel>& robot, v1::Engine engine,
           const SteeringGains& gains, v1::TrainedRanges trained)
    : gains_(gains),
      trained_(std::move(trained)),
      path_(compiled->path),
      environment_(compiled, robot, engine, TourRules(*compiled, *robot)),
      robot_(environment_.simulation().robot()),
      arms_(robot_),
      kinematics_(robot_) {
  for (const int joint : arms_.joints()) {
    if (joint < robot_.driven) environment_.simulation().actuators().TakeOver(joint);
  }
}

int Tour::Steps(double duration_s) const { return ControlSteps(environment_.task(), duration_s); }

std::vector<TourRun> Tour::Run(const Network& network, uint64_t seed, int first, int count) {
  lanes_.clear();
  for (int lane = 0; lane < count; ++lane) {
    const uint64_t key = TestKey(seed, first + lane);
    lanes_.push_back({{key, Stream::kCommand, 0},
                      {key, Stream::kWander, 0},
                      {key, Stream::kPunch, 0},
                      robot_.RestPose(),
                      robot_.RestPose()});
    environment_.Seed(lane, key, 0);
    environment_.Prescribe(lane, {});
  }
  LaneMask running = FirstLanes(count);
  environment_.Reset(running);
  PolicyStepper& stepper = environment_.stepper();
  const int waypoint_steps = Steps(kWaypointS);
  for (int step = 0; running != 0 && step < kTourWaypoints * waypoint_steps; ++step) {
    for (const int lane : EachLane(running)) {
      Steer(lane, step);
      MoveArms(lane, step);
      if (step % waypoint_steps == Steps(kPunchAfterS)) DrawPunch(lane, step / waypoint_steps);
    }
    stepper.MakeFrame();
    environment_.Observe(running);
    const Motion before = environment_.simulation().physics().motion;
    bool first_substep = true;
    const StepOutcome outcome = environment_.Step(
        running, stepper.Infer(network, std::bit_width(running)), [&](const Simulation&) {
          for (const int lane : EachLane(running)) {
            if (first_substep) AddEnergy(lane, before);
            AimPunch(lane);
          }
          first_substep = false;
        });
    const LaneMask fell = outcome.fell | outcome.diverged;
    for (const int lane : EachLane(running)) {
      lanes_[lane].run.survival_s = (step + 1) * path_.interface().control_dt_s();
      if (!HasLane(outcome.diverged, lane) &&
          (HasLane(fell, lane) || (step + 1) % waypoint_steps == 0))
        ScoreWaypoint(lane);
    }
    running &= ~fell;
  }
  std::vector<TourRun> runs;
  for (int lane = 0; lane < count; ++lane)
    runs.emplace_back(lanes_[lane].run).completed = HasLane(running, lane);
  return runs;
}

void Tour::Steer(int lane, int step) {
  Lane& own = lanes_[lane];
  if (step % Steps(kWaypointS) == 0) {
    Random& random = own.waypoint_draws;
    const double radius_m = kDiscRadiusM * std::sqrt(random.Unit());
    const Vector3 place_m =
        Plus({kDiscAheadM, 0, 0}, Yawed({radius_m, 0, 0}, random.Within(kTwoPi / 2)));
    own.steering = WaypointSteering({place_m, random.Within(kTwoPi / 2)}, gains_);
  }
  const Motion& motion = environment_.simulation().physics().motion;
  const Command command = own.steering.Steer(InLane(motion.position_world_m, lane),
                                             InLane(motion.world_from_base, lane).YawRad());
  environment_.Prescribe(lane, HoldToTrained(command, trained_));
}

void Tour::MoveArms(int lane, int step) {
  Lane& own = lanes_[lane];
  const int steps = Steps(kArmPoseS);
  if (step % steps == 0) {
    own.arms_from_rad = own.arms_to_rad;
    own.arms_to_rad = arms_.Next(own.arms_from_rad, own.arm_draws);
  }
  PolicyStepper& stepper = environment_.stepper();
  for (const int j : arms_.joints()) {
    environment_.simulation().actuators().target_rad(j)[lane] =
        std::lerp(own.arms_from_rad[j], own.arms_to_rad[j], (step % steps + 1.0) / steps);
    if (j >= robot_.driven) continue;
    // A policy that drives the arms is told that they are still, and where it asked for them.
    stepper.sensors().joint_positions_rad[j][lane] =
        step == 0 ? path_.interface().joints(j).rest_rad() : stepper.targets_rad()[j][lane];
    stepper.sensors().joint_velocities_rad_s[j][lane] = 0;
  }
}

void Tour::DrawPunch(int lane, int waypoint) {
  Random& random = lanes_[lane].punch_draws;
  const double ceiling_n =
      kHardestPunchN * std::lerp(1.0 / 3, 1, std::min(1.0, waypoint * kWaypointS / kPunchRampS)) *
      environment_.simulation().weight_n()[lane] / kG1WeightN;
  const double force_n = ceiling_n * random.Uniform(0.5, 1);
  const int body =
      robot_.nominal->dof_bodyid[robot_.joints[random.Below(robot_.joints.size())].dof_index];
  lanes_[lane].punch = {body, random.Below(2) == 0 ? body : robot_.nominal->body_parentid[body],
                        static_cast<int>(std::lround(kPunchS / robot_.timestep_s())),
                        Lerp({}, RandomDirection(random), force_n)};
  AimPunch(lane);
}

void Tour::AimPunch(int lane) {
  Punch& punch = lanes_[lane].punch;
  if (punch.steps_left == 0) return;
  --punch.steps_left;
  Simulation& simulation = environment_.simulation();
  kinematics_.Show(simulation.physics(), lane);
  simulation.Punch(
      lane, punch.body,
      QuaternionAt(kinematics_.data()->xquat, punch.frame_body).BodyToWorld(punch.force_n),
      robot_.timestep_s());
}

// The benchmark samples power once a control step, from the torque before it is limited.
void Tour::AddEnergy(int lane, const Motion& before) {
  Simulation& simulation = environment_.simulation();
  for (int j = 0; const JointSpec& joint : robot_.joints) {
    const double torque_nm =
        joint.kp * (simulation.actuators().target_rad(j)[lane] - before.joints_rad[j][lane]) -
        joint.kd * before.joints_rad_s[j][lane];
    lanes_[lane].run.energy_j +=
        std::abs(torque_nm * simulation.physics().motion.joints_rad_s[j++][lane]) *
        path_.interface().control_dt_s();
  }
}

void Tour::ScoreWaypoint(int lane) {
  Lane& own = lanes_[lane];
  const Motion& motion = environment_.simulation().physics().motion;
  const double share = 1.0 / ++own.waypoints_scored;
  own.run.position_error_m =
      std::lerp(own.run.position_error_m,
                own.steering.DistanceM(InLane(motion.position_world_m, lane)), share);
  own.run.yaw_error_rad = std::lerp(
      own.run.yaw_error_rad,
      std::abs(own.steering.HeadingErrorRad(InLane(motion.world_from_base, lane).YawRad())), share);
}

}  // namespace stride
