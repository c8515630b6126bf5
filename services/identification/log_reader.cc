#include "services/identification/log_reader.h"

#include <fstream>

#include "common/base/csv.h"
#include "deploy/log/flight_recorder.h"
#include "deploy/log/flight_replay.h"

namespace stride {

namespace {

constexpr size_t kLargestCsvBytes = 256 << 20;
constexpr double kShortestLogS = 2, kLongestGapS = 0.1, kLargestAngleRad = 7;

JointLog::Sample AtRest(const RobotModel& robot) {
  JointLog::Sample sample;
  for (const JointSpec& joint : robot.joints) {
    sample.targets_rad.push_back(joint.rest_rad);
    sample.kp.push_back(joint.kp);
    sample.kd.push_back(joint.kd);
  }
  sample.angles_rad = sample.targets_rad;
  return sample;
}

absl::Status Append(JointLog::Sample sample, JointLog* log) {
  if (!AllWithin(sample.angles_rad, kLargestAngleRad) ||
      !AllWithin(sample.targets_rad, kLargestAngleRad))
    return Invalid("an angle or a target is beyond ", kLargestAngleRad,
                   "; they must be in radians");
  if (!log->samples.empty()) {
    const double gap_s = sample.time_s - log->samples.back().time_s;
    if (!(gap_s > 0 && gap_s <= kLongestGapS))
      return Invalid("the time moves by ", gap_s, "; it must be in seconds, and rise by at most ",
                     kLongestGapS);
    if (sample.time_s - log->samples[0].time_s > kLongestLogsS)
      return Invalid("a log may last ", kLongestLogsS, " s at most");
    sample.measured_s = std::max(sample.measured_s, log->samples.back().measured_s);
  }
  log->samples.push_back(std::move(sample));
  return absl::OkStatus();
}

absl::StatusOr<std::vector<JointLog>> ReadChirps(const Path& path, const RobotModel& robot) {
  std::vector<JointLog> logs;
  // For each of the robot's joints, its place in the log or -1.
  std::vector<int> places(robot.joints.size(), -1);
  int count = 0;
  bool was_exciting = false;
  const auto visit = [&](const v1::FlightRecord& record) {
    for (int j = 0; j < record.joint_names_size(); count = ++j) {
      const auto found = std::ranges::find(robot.joints, record.joint_names(j), &JointSpec::name);
      if (found != robot.joints.end()) places[found - robot.joints.begin()] = j;
    }
    const v1::ControlTick& tick = record.tick();
    const bool exciting = record.state() == NameOf(State::kExciting) &&
                          std::ranges::min({tick.positions_rad_size(), tick.targets_rad_size(),
                                            tick.kp_size(), tick.kd_size()}) == count &&
                          tick.orientation_wxyz_size() == 4 &&
                          tick.angular_velocity_rad_s_size() == 3;
    if (!std::exchange(was_exciting, exciting) && exciting) {
      logs.push_back({absl::StrCat(path.filename().string(), ", chirp ", logs.size() + 1), {}, {}});
      for (const int place : places) logs.back().logged.push_back(place >= 0);
    }
    if (!exciting) return absl::OkStatus();
    JointLog::Sample sample = AtRest(robot);
    sample.time_s = record.time_s();
    sample.measured_s = record.time_s() - std::max(0.0F, tick.sensor_age_s());
    for (size_t j = 0; j < places.size(); ++j) {
      if (places[j] < 0) continue;
      sample.targets_rad[j] = tick.targets_rad(places[j]);
      sample.kp[j] = tick.kp(places[j]);
      sample.kd[j] = tick.kd(places[j]);
      sample.angles_rad[j] = tick.positions_rad(places[j]);
    }
    std::ranges::copy(tick.angular_velocity_rad_s(), sample.spin_rad_s.begin());
    const auto& q = tick.orientation_wxyz();
    // Without an accelerometer, the base is taken to turn in one place.
    sample.specific_force_m_s2 =
        Quaternion{q[0], q[1], q[2], q[3]}.Normalized().WorldToBody(sample.specific_force_m_s2);
    if (tick.specific_force_m_s2_size() == 3)
      std::ranges::copy(tick.specific_force_m_s2(), sample.specific_force_m_s2.begin());
    return At(absl::StrCat("at ", record.time_s(), " s"), Append(std::move(sample), &logs.back()));
  };
  ABSL_RETURN_IF_ERROR(ReadFlight(path, visit).status());
  return logs;
}

absl::StatusOr<JointLog> ReadTable(const Path& path, const RobotModel& robot) {
  ABSL_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kLargestCsvBytes));
  ABSL_ASSIGN_OR_RETURN(const CsvTable table, CsvTable::Parse(text, path.string()));
  ABSL_ASSIGN_OR_RETURN(const size_t times, table.Column({{"time_s", "time"}}));
  struct Source {
    size_t column, joint;
    std::vector<double> JointLog::Sample::* values;
  };
  std::vector<Source> sources;
  JointLog log{path.filename().string(), {}, {}};
  for (size_t j = 0; j < robot.joints.size(); ++j) {
    const auto column = [&](const char* name) {
      return table.Column({{robot.joints[j].name + name}});
    };
    const auto targets = column("/target_rad"), angles = column("/position_rad");
    log.logged.push_back(targets.ok() || angles.ok());
    if (!log.logged.back()) continue;
    ABSL_RETURN_IF_ERROR(targets.ok() ? angles.status() : targets.status());
    sources.push_back({*targets, j, &JointLog::Sample::targets_rad});
    sources.push_back({*angles, j, &JointLog::Sample::angles_rad});
    if (const auto kp = column("/kp"); kp.ok()) sources.push_back({*kp, j, &JointLog::Sample::kp});
    if (const auto kd = column("/kd"); kd.ok()) sources.push_back({*kd, j, &JointLog::Sample::kd});
  }
  if (sources.empty()) return table.Column({{robot.joints[0].name + "/target_rad"}}).status();
  for (int row = 0; row < table.rows(); ++row) {
    JointLog::Sample sample = AtRest(robot);
    ABSL_ASSIGN_OR_RETURN(sample.time_s, table.Number(row, times));
    sample.measured_s = sample.time_s;
    for (const auto& [column, joint, values] : sources) {
      ABSL_ASSIGN_OR_RETURN((sample.*values)[joint], table.Number(row, column));
    }
    ABSL_RETURN_IF_ERROR(At(table.PlaceOf(row), Append(std::move(sample), &log)));
  }
  return log;
}

}  // namespace

absl::StatusOr<std::vector<JointLog>> ReadJointLogs(const Path& path, const RobotModel& robot) {
  std::string magic(kFlightMagic.size(), ' ');
  if (std::filesystem::is_regular_file(path))
    std::ifstream(path).read(magic.data(), std::ssize(magic));
  std::vector<JointLog> logs;
  if (magic == kFlightMagic) {
    ABSL_ASSIGN_OR_RETURN(logs, ReadChirps(path, robot));
    if (logs.empty())
      return Invalid(path.string(), ": it has no chirp; record one with `stride-drive --excite`");
    if (std::ranges::count(logs[0].logged, true) == 0)
      return Invalid(path.string(), ": none of its joints is one of this robot's");
  } else {
    ABSL_ASSIGN_OR_RETURN(logs.emplace_back(), ReadTable(path, robot));
  }
  std::erase_if(logs, [](const JointLog& log) {
    return log.samples.back().measured_s - log.samples[0].time_s < kShortestLogS;
  });
  if (logs.empty())
    return Invalid(path.string(), ": its motion must last at least ", kShortestLogS, " s");
  return logs;
}

}  // namespace stride
