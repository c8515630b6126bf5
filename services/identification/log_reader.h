#ifndef STRIDE_SERVICES_IDENTIFICATION_LOG_READER_H_
#define STRIDE_SERVICES_IDENTIFICATION_LOG_READER_H_

#include "actor/identification/joint_log.h"
#include "actor/model/robot_model.h"
#include "common/base/files.h"

namespace stride {

// Of all the logs of one fit together.
inline constexpr double kLongestLogsS = 300;

// Each chirp in a flight log; or a CSV file with the columns time_s, JOINT/target_rad and
// JOINT/position_rad, and perhaps JOINT/kp and JOINT/kd, of a robot whose base is fixed upright.
absl::StatusOr<std::vector<JointLog>> ReadJointLogs(const Path& path, const RobotModel& robot);

}  // namespace stride

#endif  // STRIDE_SERVICES_IDENTIFICATION_LOG_READER_H_
