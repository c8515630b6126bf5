#ifndef STRIDE_ACTOR_MODEL_ROBOT_MODEL_H_
#define STRIDE_ACTOR_MODEL_ROBOT_MODEL_H_

#include <array>
#include <memory>
#include <vector>

#include "actor/model/mujoco.h"
#include "actor/model/terrain.h"
#include "common/base/status.h"
#include "common/policy/sensor_frame.h"
#include "common/task/diagnostics.h"
#include "stride/v1/task.pb.h"

namespace stride {

// A joint of the robot file, resolved against the model. Limits include the task's factors.
struct JointSpec {
  // How far it turns as its leg is drawn up with the foot level, relative to the hip.
  int FlexShare() const {
    const bool pitch = role == v1::JOINT_ROLE_HIP_PITCH || role == v1::JOINT_ROLE_ANKLE_PITCH;
    return axis_sign * (role == v1::JOINT_ROLE_KNEE ? 2 : -pitch);
  }
  v1::JointRole role = v1::JOINT_ROLE_OTHER;
  v1::Side side = v1::SIDE_MIDDLE;
  double rest_rad = 0, min_rad = 0, max_rad = 0;
  double kp = 0, kd = 0, torque_limit_nm = 0, speed_limit_rad_s = 0;
  int mirror = 0, mirror_sign = 1;
  // 1 if its axis points forward, left or up at rest, and otherwise -1.
  int axis_sign = 1;
  int qpos_index = 0, dof_index = 0;
};

enum class BodyKind : uint8_t {
  kOther,
  kGround,
  kTread,
  kLeftFoot,
  kRightFoot,
  kTrunk,
  kPenalized
};

// A robot on its ground, compiled for one physics setting, with every name resolved. Immutable.
struct RobotModel {
  static absl::StatusOr<std::shared_ptr<const RobotModel>> Build(const v1::TaskBundle& bundle,
                                                                 const v1::Physics& physics,
                                                                 std::optional<Terrain> terrain,
                                                                 int treads,
                                                                 Diagnostics* diagnostics);

  JointValues RestPose() const;
  // Why the trunk cannot take this change of mass; or nothing.
  std::string PayloadProblem(double added_kg) const;

  Owned<mjModel> nominal;
  // Without it the ground is a plane.
  std::optional<Terrain> terrain;
  // The boxes for stairs, which are the model's last bodies and geoms.
  int treads = 0;
  v1::Control control;
  std::vector<JointSpec> joints;
  // For each body.
  std::vector<BodyKind> kinds;
  int base = 0;
  // Left, then right.
  std::array<int, 2> feet{}, knees{};
  std::array<std::vector<int>, 2> soles;
  int substeps = 1;
  // Of the base, in the rest pose on level ground.
  double rest_height_m = 0;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_MODEL_ROBOT_MODEL_H_
