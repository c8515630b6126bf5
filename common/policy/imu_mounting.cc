#include "common/policy/imu_mounting.h"

#include <algorithm>
#include <cmath>

namespace stride {

namespace {

const v1::PolicyJoint* JointNamed(const v1::PolicyInterface& interface, const std::string& name) {
  for (const auto* group : {&interface.joints(), &interface.frozen_joints()}) {
    const auto found = std::ranges::find(*group, name, &v1::PolicyJoint::name);
    if (found != group->end()) return &*found;
  }
  return nullptr;
}

bool IsUnit(const google::protobuf::RepeatedField<double>& numbers, int size) {
  double squares = 0;
  for (const double number : numbers) squares += Square(number);
  return numbers.size() == size && std::abs(squares - 1) < 1e-6;
}

}  // namespace

void ImuMounting::Motion::ToBase(SensorFrame* sensors) const {
  sensors->world_from_base = sensors->world_from_base * base_from_imu.Inverse();
  sensors->angular_velocity_base_rad_s = Minus(
      base_from_imu.BodyToWorld(sensors->angular_velocity_base_rad_s), angular_velocity_base_rad_s);
}

void ImuMounting::Motion::ToImu(SensorFrame* sensors) const {
  sensors->world_from_base = sensors->world_from_base * base_from_imu;
  sensors->angular_velocity_base_rad_s = base_from_imu.WorldToBody(
      Plus(sensors->angular_velocity_base_rad_s, angular_velocity_base_rad_s));
}

absl::Status ImuMounting::Check(const v1::PolicyInterface& interface) {
  const v1::ImuMounting& imu = interface.imu();
  const auto is_sound = [&](const v1::ImuMounting::Hinge& hinge) {
    return IsUnit(hinge.axis(), 3) && JointNamed(interface, hinge.joint()) != nullptr;
  };
  if (interface.has_imu() &&
      !(IsUnit(imu.base_from_imu_wxyz(), 4) && imu.hinges_size() <= kMaxJoints &&
        std::ranges::all_of(imu.hinges(), is_sound)))
    return Invalid("the IMU's mounting is impossible");
  return absl::OkStatus();
}

ImuMounting::ImuMounting(const v1::PolicyInterface& interface,
                         std::span<const std::string> joint_names) {
  if (!interface.has_imu()) return;
  const auto& wxyz = interface.imu().base_from_imu_wxyz();
  at_rest_ = {wxyz[0], wxyz[1], wxyz[2], wxyz[3]};
  for (const v1::ImuMounting::Hinge& hinge : interface.imu().hinges()) {
    const auto found = std::ranges::find(joint_names, hinge.joint());
    if (found == joint_names.end()) continue;
    hinges_.push_back({static_cast<size_t>(found - joint_names.begin()),
                       JointNamed(interface, hinge.joint())->rest_rad(),
                       {hinge.axis(0), hinge.axis(1), hinge.axis(2)}});
  }
}

ImuMounting::Motion ImuMounting::At(const SensorFrame& sensors) const {
  Quaternion from_rest;
  Vector3 spin_rad_s{};
  for (const auto& [reading, rest_rad, axis] : hinges_) {
    spin_rad_s = Plus(
        spin_rad_s, Lerp({}, from_rest.BodyToWorld(axis), sensors.joint_velocities_rad_s[reading]));
    const double half_rad = (sensors.joint_positions_rad[reading] - rest_rad) / 2;
    const auto [x, y, z] = Lerp({}, axis, std::sin(half_rad));
    from_rest = from_rest * Quaternion{std::cos(half_rad), x, y, z};
  }
  return {from_rest * at_rest_, spin_rad_s};
}

}  // namespace stride
