// Where the joint angles of a reference gait come from.
#ifndef STRIDE_ACTOR_REFERENCE_JOINT_CYCLES_H_
#define STRIDE_ACTOR_REFERENCE_JOINT_CYCLES_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "actor/model/kinematics.h"
#include "stride/v1/policy.pb.h"
#include "stride/v1/task.pb.h"

namespace stride {

inline constexpr int kReferencePhases = 50;

// For each speed, the joints at kReferencePhases even phases.
using JointCycles = std::map<double, std::vector<JointValues>>;

// The compass gait's legs, with its step scaled to each speed at the clock's period.
absl::StatusOr<JointCycles> CompassCycles(const v1::Task& task,
                                          const v1::PolicyInterface& interface,
                                          Kinematics* kinematics);

// Columns are speed_m_s, phase and each joint's name. `name` is the file's, for errors.
absl::StatusOr<JointCycles> CsvCycles(const v1::TaskBundle& bundle, const std::string& name,
                                      const RobotModel& robot);

// Adds the centre of mass and the soles, by the robot's kinematics.
v1::ReferenceGait ReferenceFrom(const JointCycles& cycles, Kinematics* kinematics);

}  // namespace stride

#endif  // STRIDE_ACTOR_REFERENCE_JOINT_CYCLES_H_
