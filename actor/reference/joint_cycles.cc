#include "actor/reference/joint_cycles.h"

#include "common/base/csv.h"
#include "common/base/status.h"
#include "common/policy/reference.h"

namespace stride {

namespace {

constexpr size_t kMaxSpeeds = 100;

using Samples = std::map<double, JointValues>;

// Linear between the given phases, and from the last round to the first.
std::vector<JointValues> Resample(Samples samples) {
  const auto first = *samples.begin(), last = *samples.rbegin();
  samples.insert({{first.first + 1, first.second}, {last.first - 1, last.second}});
  std::vector<JointValues> cycle(kReferencePhases);
  for (int i = 0; i < kReferencePhases; ++i) {
    const double phase = i / double{kReferencePhases};
    const auto after = samples.upper_bound(phase), before = std::prev(after);
    const double share = (phase - before->first) / (after->first - before->first);
    std::ranges::transform(before->second, after->second, cycle[i].begin(),
                           [&](double a, double b) { return std::lerp(a, b, share); });
  }
  return cycle;
}

// The joint that differs most from its mirror half a cycle on, if by much; or -1.
int LopsidedJoint(const std::vector<JointValues>& cycle, const RobotModel& robot) {
  double worst_rad = 0.05;
  int worst = -1;
  for (int i = 0; i < kReferencePhases; ++i) {
    const JointValues& later = cycle[(i + kReferencePhases / 2) % kReferencePhases];
    for (int j = 0; std::cmp_less(j, robot.driven_joints().size()); ++j) {
      const double gap_rad = std::abs(cycle[i][j] - robot.driven_joints()[j].mirror_sign *
                                                        later[robot.driven_joints()[j].mirror]);
      if (gap_rad > worst_rad) std::tie(worst_rad, worst) = std::pair{gap_rad, j};
    }
  }
  return worst;
}

absl::Status ReadRow(const CsvTable& table, int row, std::span<const size_t> columns,
                     const RobotModel& robot, std::map<double, Samples>* by_speed) {
  ABSL_ASSIGN_OR_RETURN(const double speed_m_s, table.Number(row, columns[0]));
  ABSL_ASSIGN_OR_RETURN(const double phase, table.Number(row, columns[1]));
  if (phase < 0 || phase > 1 || std::abs(speed_m_s) > 10)
    return Invalid(table.PlaceOf(row), ": a phase is 0 to 1, and a speed at most 10 m/s");
  JointValues pose_rad{};
  for (int j = 0; const JointSpec& joint : robot.driven_joints()) {
    ABSL_ASSIGN_OR_RETURN(pose_rad[j], table.Number(row, columns[2 + j]));
    if (pose_rad[j] < joint.min_rad - 1e-3 || pose_rad[j] > joint.max_rad + 1e-3) {
      return Invalid(table.PlaceOf(row), ": ", joint.name, " is ", pose_rad[j],
                     ", outside its range of ", joint.min_rad, " to ", joint.max_rad, " rad");
    }
    ++j;
  }
  if (!(*by_speed)[speed_m_s].emplace(phase, pose_rad).second)
    return Invalid(table.PlaceOf(row), ": this speed and phase are given twice");
  if (by_speed->size() > kMaxSpeeds)
    return Invalid(table.PlaceOf(row), ": more than ", kMaxSpeeds, " speeds");
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<JointCycles> CsvCycles(const v1::TaskBundle& bundle, const std::string& name,
                                      const RobotModel& robot) {
  ABSL_ASSIGN_OR_RETURN(const CsvTable table, CsvTable::Parse(bundle.reference_csv(), name));
  std::vector<std::vector<std::string>> names{{"speed_m_s", "speed"}, {"phase"}};
  for (const JointSpec& joint : robot.driven_joints())
    names.push_back({joint.name, joint.name + "_rad"});
  std::vector<size_t> columns;
  for (const std::vector<std::string>& choices : names) {
    ABSL_ASSIGN_OR_RETURN(columns.emplace_back(), table.Column(choices));
  }
  std::map<double, Samples> by_speed;
  for (int row = 0; row < table.rows(); ++row)
    ABSL_RETURN_IF_ERROR(ReadRow(table, row, columns, robot, &by_speed));
  JointCycles cycles;
  for (const auto& [speed_m_s, samples] : by_speed) {
    const int lopsided = LopsidedJoint(cycles[speed_m_s] = Resample(samples), robot);
    if (lopsided >= 0 && bundle.task().ppo().mirror() != v1::MIRROR_NONE) {
      return Invalid(name, ": at ", speed_m_s, " m/s, ", robot.joints[lopsided].name,
                     " does not move as its mirror does half a cycle on; correct it, or set "
                     "ppo.mirror to none");
    }
  }
  return cycles;
}

v1::ReferenceGait ReferenceFrom(const JointCycles& cycles, Kinematics* kinematics) {
  v1::ReferenceGait gait;
  gait.set_phases(kReferencePhases);
  for (const auto& [speed_m_s, cycle] : cycles) {
    gait.add_speeds_m_s(speed_m_s);
    for (const JointValues& pose_rad : cycle) {
      kinematics->Pose(pose_rad);
      const auto [com_m, soles_m] = kinematics->Points();
      for (const Vector3& point_m :
           {Minus(com_m, Lerp(soles_m[0], soles_m[1], 0.5)), soles_m[0], soles_m[1]})
        gait.mutable_poses()->Add(point_m.begin(), point_m.end());
      gait.mutable_poses()->Add(pose_rad.begin(), pose_rad.begin() + kinematics->robot().driven);
    }
  }
  return gait;
}

}  // namespace stride
