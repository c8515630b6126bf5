#include "actor/env/disturbances.h"

#include <algorithm>

#include "common/task/task.h"

namespace stride {

namespace {

Vector3 Within(double limit, Random& random) {
  return {random.Within(limit), random.Within(limit), random.Within(limit)};
}

void MaybePunch(const v1::Punch& punch, int lane, Random random, Simulation* simulation) {
  const RobotModel& robot = simulation->robot();
  if (random.Unit() * punch.interval_s() * robot.control.rate_hz() >= 1) return;
  const int body = 1 + random.Below(robot.bodies_end() - 1);
  const double force_n = Draw(punch.force_n(), random);
  simulation->Punch(lane, body, Lerp({}, RandomDirection(random), force_n), punch.duration_s());
}

}  // namespace

Vector3 RandomDirection(Random& random) {
  // A uniform height gives a uniform direction on the sphere.
  const double up = random.Within(1);
  return Yawed({std::sqrt(1 - up * up), 0, up}, random.Within(kTwoPi / 2));
}

Disturbances::Disturbances(const RobotModel& robot, const v1::Wander& wander) {
  for (int j = robot.driven; std::cmp_less(j, robot.joints.size()); ++j) {
    if (Wanders(wander, robot.joints[j])) wandering_joints_.push_back(j);
  }
  wander_steps_rad_.resize(wandering_joints_.size());
}

void Disturbances::Apply(const v1::Task& task, LaneMask lanes, const std::array<int, kLanes>& ages,
                         const LaneRandom& random, Simulation* simulation) {
  const v1::Randomization& config = task.randomization();
  LaneMask struck = 0;
  for (const int lane : EachLane(lanes)) {
    if (ages[lane] == 0)
      quiet_[lane] = random.For(lane, Stream::kQuiet).Unit() < config.quiet_probability();
    struck |= quiet_[lane] == 0 ? OnlyLane(lane) : 0;
  }
  // Those of these lanes whose age is a multiple of the interval.
  const auto due = [&](bool enabled, LaneMask among, double interval_s, bool at_start) {
    LaneMask found = 0;
    const int steps = enabled ? ControlSteps(task, interval_s) : 1;
    for (const int lane : EachLane(enabled ? among : 0))
      found |= ages[lane] % steps == 0 && (at_start || ages[lane] > 0) ? OnlyLane(lane) : 0;
    return EachLane(found);
  };
  const v1::Push& push = config.push();
  for (const int lane : due(push.speed_m_s() > 0, struck, push.interval_s(), false)) {
    Random draws = random.For(lane, Stream::kPush);
    const Vector3 velocity_m_s = Within(push.speed_m_s(), draws);
    simulation->Push(lane, velocity_m_s[0], velocity_m_s[1]);
  }
  const v1::Kick& kick = config.kick();
  for (const int lane :
       due(kick.speed_m_s() + kick.spin_rad_s() > 0, struck, kick.interval_s(), false)) {
    Random draws = random.For(lane, Stream::kKick);
    const Vector3 velocity_m_s = Within(kick.speed_m_s(), draws);
    simulation->Kick(lane, velocity_m_s, Within(kick.spin_rad_s(), draws));
  }
  for (const int lane : EachLane(config.punch().force_n().max() > 0 ? struck : 0))
    MaybePunch(config.punch(), lane, random.For(lane, Stream::kPunch), simulation);
  const v1::Wander& wander = config.wander();
  for (const int lane : due(!wandering_joints_.empty(), lanes, wander.interval_s(), true))
    PickPose(wander, ControlSteps(task, wander.interval_s()), lane,
             random.For(lane, Stream::kWander), simulation);
  for (int i = 0; const int joint : wandering_joints_) {
    Lanes& target_rad = simulation->actuators().target_rad(joint);
    target_rad = target_rad + wander_steps_rad_[i++];
  }
}

void Disturbances::PickPose(const v1::Wander& wander, int steps, int lane, Random random,
                            Simulation* simulation) {
  for (int i = 0; const int j : wandering_joints_) {
    const JointSpec& joint = simulation->robot().joints[j];
    const double now_rad = simulation->actuators().target_rad(j)[lane];
    const double goal_rad =
        std::clamp(now_rad + random.Within(wander.step_rad()),
                   std::max(joint.min_rad, joint.rest_rad - wander.reach_rad()),
                   std::min(joint.max_rad, joint.rest_rad + wander.reach_rad()));
    wander_steps_rad_[i++][lane] = (goal_rad - now_rad) / steps;
  }
}

}  // namespace stride
