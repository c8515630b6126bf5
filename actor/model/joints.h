// A robot's joints as a task uses them.
#ifndef STRIDE_ACTOR_MODEL_JOINTS_H_
#define STRIDE_ACTOR_MODEL_JOINTS_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/task/diagnostics.h"
#include "stride/v1/task.pb.h"

namespace stride {

// Limits include the task's factors.
struct JointSpec {
  // How far it turns as its leg is drawn up with the foot level, relative to the hip.
  int FlexShare() const {
    const bool pitch = role == v1::JOINT_ROLE_HIP_PITCH || role == v1::JOINT_ROLE_ANKLE_PITCH;
    return axis_sign * (role == v1::JOINT_ROLE_KNEE ? 2 : -pitch);
  }

  std::string name;
  // Its entry in the robot file, and the key that set its pose, for messages.
  std::string key, pose_key;
  v1::JointRole role = v1::JOINT_ROLE_OTHER;
  v1::Side side = v1::SIDE_MIDDLE;
  bool driven = false;
  double rest_rad = 0;
  double kp = 0, kd = 0, torque_limit_nm = 0, speed_limit_rad_s = 0;
  // If the task gives it one of its own.
  std::optional<double> action_scale_rad{};
  std::string mirror_name;
  int mirror_sign = 1;
  // The mirror's index, for a driven joint.
  int mirror = 0;

  // From the model: the range of its targets, and all of its range.
  double min_rad = 0, max_rad = 0;
  std::optional<std::pair<double, double>> stops_rad{};
  // 1 if its axis points forward, left or up at rest, and otherwise -1.
  int axis_sign = 1;
  int qpos_index = 0, dof_index = 0;
};

// The driven joints in the policy's order, and then the held ones. What comes from the model is
// left unset.
std::vector<JointSpec> ListJoints(const v1::TaskBundle& bundle, Diagnostics* diagnostics);

// The value of the narrowest entry that covers this joint, if one does.
std::optional<double> ValueFor(const JointSpec& joint,
                               const google::protobuf::Map<std::string, double>& entries,
                               std::span<const JointSpec> joints);

// As a task writes it, such as "hip_yaw".
std::string RoleName(int role);

struct StatedGains {
  std::string joints;
  double kp = 0, kd = 0;
};
// From a flag's JOINTS=KP,KD.
absl::StatusOr<StatedGains> ParseGains(std::string_view flag, const std::string& text);

std::vector<std::string> RolesAndGroups();
// Whether a task's name, role, group or pattern covers this joint.
bool Covers(const std::string& choice, const JointSpec& joint);
bool AnyCovers(const google::protobuf::RepeatedPtrField<std::string>& choices,
               const JointSpec& joint);
// Whether it is a held joint that this moves.
inline bool Wanders(const v1::Wander& wander, const JointSpec& joint) {
  return !joint.driven && wander.has_step_rad() &&
         (wander.joints().empty() ? Covers("arms", joint) : AnyCovers(wander.joints(), joint));
}

}  // namespace stride

#endif  // STRIDE_ACTOR_MODEL_JOINTS_H_
