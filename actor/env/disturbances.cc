#include "actor/env/disturbances.h"

#include <algorithm>

#include "common/task/task.h"

namespace stride {

namespace {

Vector3 Within(double limit, Random& random) {
  return {random.Within(limit), random.Within(limit), random.Within(limit)};
}

bool Pushes(const v1::Randomization& config) { return config.push().speed_m_s() > 0; }
bool Kicks(const v1::Randomization& config) {
  return config.kick().speed_m_s() + config.kick().spin_rad_s() > 0;
}
bool Punches(const v1::Randomization& config) { return config.punch().force_n().max() > 0; }

// How many steps go without a punch, when each has the same chance of one.
float DrawStepsToPunch(const v1::Task& task, Random& random) {
  const double chance = 1.0 / ControlSteps(task, task.randomization().punch().interval_s());
  return static_cast<float>(std::floor(std::log1p(-random.Unit()) / std::log1p(-chance)));
}

// Each foot twice, since it is the harder place to be hit, and the last link of each arm.
std::vector<int> Extremities(const RobotModel& robot) {
  std::vector<int> bodies{robot.feet[0], robot.feet[1], robot.feet[0], robot.feet[1]};
  const mjModel& model = *robot.nominal;
  for (const v1::Side side : {v1::SIDE_LEFT, v1::SIDE_RIGHT}) {
    // Bodies are numbered from the trunk outward.
    int hand = 0;
    for (const JointSpec& joint : robot.joints) {
      if (joint.side == side && Covers("arms", joint))
        hand = std::max(hand, model.dof_bodyid[joint.dof_index]);
    }
    while (hand > 0 && hand + 1 < robot.bodies_end() && model.body_parentid[hand + 1] == hand)
      ++hand;
    if (hand > 0) bodies.push_back(hand);
  }
  return bodies;
}

void ThrowPunch(const v1::Punch& punch, std::span<const int> extremities, int lane, Random& random,
                Simulation* simulation) {
  const int body = random.Unit() < punch.extremity_probability()
                       ? extremities[random.Below(extremities.size())]
                       : 1 + random.Below(simulation->robot().bodies_end() - 1);
  const double force_n = Draw(punch.force_n(), random);
  simulation->Punch(lane, body, Lerp({}, RandomDirection(random), force_n), punch.duration_s());
}

}  // namespace

Vector3 RandomDirection(Random& random) {
  // A uniform height gives a uniform direction on the sphere.
  const double up = random.Within(1);
  return Yawed({std::sqrt(1 - up * up), 0, up}, random.Within(kTwoPi / 2));
}

Disturbances::Disturbances(const RobotModel& robot, const v1::Wander& wander)
    : extremities_(Extremities(robot)) {
  for (int j = robot.driven; std::cmp_less(j, robot.joints.size()); ++j) {
    if (Wanders(wander, robot.joints[j])) wandering_joints_.push_back(j);
  }
  wander_steps_rad_.resize(wandering_joints_.size());
}

void Disturbances::Reset(const v1::Task& task, LaneMask lanes, const LaneRandom& random) {
  for (const int lane : EachLane(lanes)) {
    Random draws = random.For(lane, Stream::kQuiet);
    quiet_[lane] = draws.Unit() < task.randomization().quiet_probability();
    steps_to_punch_[lane] = DrawStepsToPunch(task, draws);
  }
}

Lanes Disturbances::StepsToHit(const v1::Task& task, const std::array<int, kLanes>& ages) const {
  const v1::Randomization& config = task.randomization();
  Lanes steps = Punches(config) ? steps_to_punch_ : Lanes::All(kNever);
  for (const auto& [enabled, interval_s] : {std::pair{Pushes(config), config.push().interval_s()},
                                            {Kicks(config), config.kick().interval_s()}}) {
    const int period = ControlSteps(task, interval_s);
    for (int lane = 0; enabled && lane < kLanes; ++lane)
      steps[lane] = std::min<float>(steps[lane], period - 1 - (ages[lane] - 1) % period);
  }
  for (int lane = 0; lane < kLanes; ++lane) steps[lane] = quiet_[lane] == 0 ? steps[lane] : kNever;
  return steps;
}

LaneMask Disturbances::Apply(const v1::Task& task, LaneMask lanes,
                             const std::array<int, kLanes>& ages, const LaneRandom& random,
                             Simulation* simulation) {
  const v1::Randomization& config = task.randomization();
  LaneMask struck = 0, hit = 0;
  for (const int lane : EachLane(lanes)) struck |= quiet_[lane] == 0 ? OnlyLane(lane) : 0;
  // Those of these lanes whose age is a multiple of the interval.
  const auto due = [&](bool enabled, LaneMask among, double interval_s, bool at_start) {
    LaneMask found = 0;
    const int steps = enabled ? ControlSteps(task, interval_s) : 1;
    for (const int lane : EachLane(enabled ? among : 0))
      found |= ages[lane] % steps == 0 && (at_start || ages[lane] > 0) ? OnlyLane(lane) : 0;
    return EachLane(found);
  };
  const v1::Push& push = config.push();
  for (const int lane : due(Pushes(config), struck, push.interval_s(), false)) {
    Random draws = random.For(lane, Stream::kPush);
    const Vector3 velocity_m_s = Within(push.speed_m_s(), draws);
    simulation->Push(lane, velocity_m_s[0], velocity_m_s[1]);
    hit |= OnlyLane(lane);
  }
  const v1::Kick& kick = config.kick();
  for (const int lane : due(Kicks(config), struck, kick.interval_s(), false)) {
    Random draws = random.For(lane, Stream::kKick);
    const Vector3 velocity_m_s = Within(kick.speed_m_s(), draws);
    simulation->Kick(lane, velocity_m_s, Within(kick.spin_rad_s(), draws));
    hit |= OnlyLane(lane);
  }
  for (const int lane : EachLane(Punches(config) ? struck : 0)) {
    if (steps_to_punch_[lane]-- > 0) continue;
    Random draws = random.For(lane, Stream::kPunch);
    ThrowPunch(config.punch(), extremities_, lane, draws, simulation);
    steps_to_punch_[lane] = DrawStepsToPunch(task, draws);
    hit |= OnlyLane(lane);
  }
  const v1::Wander& wander = config.wander();
  for (const int lane : due(!wandering_joints_.empty(), lanes, wander.interval_s(), true))
    PickPose(wander, ControlSteps(task, wander.interval_s()), lane,
             random.For(lane, Stream::kWander), simulation);
  for (int i = 0; const int joint : wandering_joints_) {
    Lanes& target_rad = simulation->actuators().target_rad(joint);
    target_rad = target_rad + wander_steps_rad_[i++];
  }
  return hit;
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
