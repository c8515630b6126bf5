#include "services/rehearsal/flight_csv.h"

#include <fstream>

#include "common/base/numbers.h"
#include "deploy/log/flight_replay.h"
#include "learner/run/metrics_log.h"

namespace stride {

namespace {

constexpr std::string_view kFirstColumns =
    "time_s,state,fault,policy_step,orientation_w,orientation_x,orientation_y,orientation_z,"
    "angular_velocity_x_rad_s,angular_velocity_y_rad_s,"
    "angular_velocity_z_rad_s,sensor_age_s,battery_fraction,command_vx_m_s,command_vy_m_s,command_"
    "yaw_rate_rad_s";

using Values = const google::protobuf::RepeatedField<float>& (v1::ControlTick::*)() const;
constexpr std::pair<std::string_view, Values> kJointColumns[] = {
    {"position_rad", &v1::ControlTick::positions_rad},
    {"velocity_rad_s", &v1::ControlTick::velocities_rad_s},
    {"target_rad", &v1::ControlTick::targets_rad},
    {"kp", &v1::ControlTick::kp},
    {"kd", &v1::ControlTick::kd},
    {"torque_nm", &v1::ControlTick::torques_nm},
    {"measured_torque_nm", &v1::ControlTick::measured_torques_nm},
    {"temperature_c", &v1::ControlTick::temperatures_c}};

v1::ControlTick TickOf(const v1::RecordedStep& step) {
  v1::ControlTick tick;
  Assign(tick.mutable_orientation_wxyz(), step.orientation_wxyz());
  Assign(tick.mutable_angular_velocity_rad_s(), step.angular_velocity_rad_s());
  Assign(tick.mutable_positions_rad(), step.joint_positions_rad());
  Assign(tick.mutable_velocities_rad_s(), step.joint_velocities_rad_s());
  Assign(tick.mutable_targets_rad(), step.targets_rad());
  *tick.mutable_command() = step.command();
  return tick;
}

std::string RowOf(const v1::FlightRecord& record, int joints) {
  const v1::ControlTick tick = record.has_tick() ? record.tick() : TickOf(record.step());
  std::string row = absl::StrFormat(
      "%.6f,%s,%s,%s", record.time_s(), CsvText(record.state()), CsvText(record.fault()),
      record.has_policy_step() ? absl::StrCat(record.policy_step()) : "");
  const auto add = [&](bool present, double value) {
    present ? absl::StrAppend(&row, ",", value) : row.push_back(',');
  };
  const auto add_all = [&](const auto& values, int count) {
    for (int i = 0; i < count; ++i) add(i < values.size(), i < values.size() ? values[i] : 0);
  };
  add_all(tick.orientation_wxyz(), 4);
  add_all(tick.angular_velocity_rad_s(), 3);
  add(record.has_tick() && !tick.positions_rad().empty(), tick.sensor_age_s());
  add(tick.has_battery_fraction(), tick.battery_fraction());
  for (const double value :
       {tick.command().vx_m_s(), tick.command().vy_m_s(), tick.command().yaw_rate_rad_s()})
    add(true, value);
  for (const auto& [name, values] : kJointColumns) add_all((tick.*values)(), joints);
  return row;
}

}  // namespace

absl::Status WriteFlightCsv(const Path& log, const v1::PolicyInterface* policy, const Path& csv) {
  ABSL_RETURN_IF_ERROR(CheckReplaceable(csv, "a flight log's table", [](const Path& path) {
    std::string start(kFirstColumns.size(), ' ');
    std::ifstream(path).read(start.data(), std::ssize(start));
    return start == kFirstColumns;
  }));
  // An hour's table is too large to hold in memory.
  std::ofstream file;
  std::vector<std::string> joints;
  const auto visit = [&](const v1::FlightRecord& record) {
    if (!file.is_open()) {
      if (!record.has_tick() && policy == nullptr)
        return Invalid("a log of format 1 needs its POLICY, which names its joints");
      joints.assign(record.joint_names().begin(), record.joint_names().end());
      for (int j = 0; !record.has_tick() && j < policy->joints_size(); ++j)
        joints.push_back(policy->joints(j).name());
      file.open(csv);
      file << kFirstColumns;
      for (const auto& [name, values] : kJointColumns) {
        for (const std::string& joint : joints)
          file << "," << CsvText(absl::StrCat(joint, "/", name));
      }
      file << "\n";
    }
    return file << RowOf(record, joints.size()) << "\n" ? absl::OkStatus() : FileError(csv);
  };
  ABSL_RETURN_IF_ERROR(ReadFlight(log, visit).status());
  if (!file.is_open()) return Invalid(log.string(), ": it has no records");
  return file.flush() ? absl::OkStatus() : FileError(csv);
}

}  // namespace stride
