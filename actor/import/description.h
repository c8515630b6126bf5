// A maker's robot, whatever its file format: everything in the root's frame, with all joints at
// zero.
#ifndef STRIDE_ACTOR_IMPORT_DESCRIPTION_H_
#define STRIDE_ACTOR_IMPORT_DESCRIPTION_H_

#include <Eigen/Dense>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/base/files.h"
#include "common/task/diagnostics.h"

namespace stride {

using Eigen::Isometry3d;
using Eigen::Matrix3d;
using Eigen::Vector3d;

struct SourceJoint {
  std::string name;
  bool hinge = true;
  // Tied to another by a mimic or an equality.
  bool coupled = false;
  Vector3d anchor_m = Vector3d::Zero(), axis = Vector3d::UnitX();
  double angle_rad = 0;
  std::optional<std::pair<double, double>> range_rad{};
  // Zero where the file gives none.
  double torque_nm = 0, speed_rad_s = 0, armature = 0, friction_nm = 0, damping = 0;

  double Clamp(double wanted_rad) const {
    return range_rad ? std::clamp(wanted_rad, range_rad->first, range_rad->second) : wanted_rad;
  }
};

struct Link {
  // Keeps only the lowest of a shape's points, which is all that finding soles needs.
  void AddShape(std::span<const Vector3d> points, const Isometry3d& root_from_shape, bool collides);

  std::string name;
  // Earlier in the list; -1 for the root.
  int parent = -1;
  std::vector<SourceJoint> joints{};
  Vector3d origin_m = Vector3d::Zero(), com_m = Vector3d::Zero();
  double mass_kg = 0;
  // About the centre of mass.
  Matrix3d inertia = Matrix3d::Zero();
  std::vector<Vector3d> collision_points_m{}, visual_points_m{};
};

struct Description {
  bool IsUnder(int link, int ancestor) const;
  // Moves a link and all that hangs on it, but not its first `joints_kept` joints.
  void Move(int link, size_t joints_kept, const Isometry3d& motion);
  void SetAngle(int link, size_t joint, double angle_rad);

  std::string name;
  std::vector<Link> links;
  // What was guessed or mended, for the user.
  std::vector<std::string> notes;
  int unreadable_meshes = 0;
};

// What to do about a leg that is a linkage.
inline constexpr std::string_view kOpenChainAdvice =
    "Describe each leg as an open chain of hinges: remove any linkage, and drive its joints "
    "directly";

// Whether any body could have it; and the nearest inertia that one of this mass could.
bool IsPossible(const Matrix3d& inertia);
Matrix3d MendInertia(const Matrix3d& inertia, double mass_kg);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_DESCRIPTION_H_
