#include "actor/evaluation/hoist.h"

#include <algorithm>
#include <cmath>

namespace stride {

namespace {

constexpr double kRadPerS = 12, kWindMPerS = 0.25;

// The small turn that takes `from` to `to`, about the world's axes.
Vector3 TurnRad(const Quaternion& from, const Quaternion& to) {
  const Quaternion turn = to * Quaternion{from.w, -from.x, -from.y, -from.z};
  return Lerp({}, {turn.x, turn.y, turn.z}, turn.w < 0 ? -2 : 2);
}

}  // namespace

Hoist::Hoist(Simulation* simulation)
    : simulation_(*simulation),
      kinematics_(simulation->robot()),
      body_(simulation->robot().payload) {
  const RobotModel& robot = simulation->robot();
  const double weight_n = simulation->weight_n()[0],
               mass_kg = weight_n / -robot.nominal->opt.gravity[2];
  // More damping than this would shake the chest's own mass or inertia.
  const auto most_damping = [&](int turning) {
    return 0.25 / (robot.nominal->body_invweight0[2 * body_ + turning] * robot.timestep_s());
  };
  kp_ = mass_kg * Square(kRadPerS);
  kd_ = std::min(2 * mass_kg * kRadPerS, most_damping(0));
  turning_kp_ = 2 * weight_n * robot.rest_height_m;
  turning_kd_ = std::min(2 * turning_kp_ / kRadPerS, most_damping(1));
  Catch(1);
}

std::pair<Vector3, Quaternion> Hoist::Pose() {
  kinematics_.Show(simulation_.physics(), 0);
  return {VectorAt(kinematics_.data()->xpos, body_),
          QuaternionAt(kinematics_.data()->xquat, body_)};
}

void Hoist::Catch(double weight_share) {
  goal_ = last_ = Pose();
  goal_.first[2] += weight_share * simulation_.weight_n()[0] / kp_;
  holds_ = true;
  to_wind_m_ = 0;
}

void Hoist::Apply() {
  if (!holds_) return;
  const double dt_s = simulation_.robot().timestep_s(),
               wound_m = std::clamp(to_wind_m_, -kWindMPerS * dt_s, kWindMPerS * dt_s);
  to_wind_m_ -= wound_m;
  goal_.first[2] += wound_m;
  const auto now = Pose(), before = std::exchange(last_, now);
  const Vector3 to_goal_rad = TurnRad(now.second, goal_.second),
                turned_rad = TurnRad(before.second, now.second);
  Vector3 force_n, torque_nm;
  for (int axis = 0; axis < 3; ++axis) {
    force_n[axis] = kp_ * (goal_.first[axis] - now.first[axis]) -
                    kd_ * (now.first[axis] - before.first[axis]) / dt_s;
    torque_nm[axis] = turning_kp_ * to_goal_rad[axis] - turning_kd_ * turned_rad[axis] / dt_s;
  }
  // A rope only pulls.
  force_n[2] = goal_.first[2] > now.first[2] ? std::max(force_n[2], 0.0) : 0;
  simulation_.Support(0, body_, force_n, torque_nm);
}

}  // namespace stride
