// A maker's robot, whatever its file format. All but shapes is in one frame, at first the file's.
#ifndef STRIDE_ACTOR_IMPORT_DESCRIPTION_H_
#define STRIDE_ACTOR_IMPORT_DESCRIPTION_H_

#include <Eigen/Dense>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "actor/model/mujoco.h"
#include "common/base/files.h"
#include "common/task/diagnostics.h"
#include "stride/v1/robot.pb.h"

namespace stride {

using Eigen::Isometry3d;
using Eigen::Matrix3d;
using Eigen::Vector3d;

struct SourceJoint {
  enum class Use {
    kHeld,
    kDriven,
    // Its range is one angle, at which the robot holds it.
    kLocked,
    // It is rigid in the model, and the robot library leaves it alone.
    kWelded
  };

  bool Moves() const { return use == Use::kHeld || use == Use::kDriven; }
  double Clamp(double wanted_rad) const {
    return range_rad ? std::clamp(wanted_rad, range_rad->first, range_rad->second) : wanted_rad;
  }
  // Of a point from the joint's line.
  double DistanceM(const Vector3d& point_m) const {
    return (point_m - anchor_m).cross(axis).norm();
  }
  // Names it and its place, as an error does.
  std::string Subject() const { return absl::StrCat(place, ": the joint ", Quoted(name)); }

  std::string name;
  // Such as "robot.urdf:12".
  std::string place;
  // Why it is not a hinge with a motor of its own, such as "slides"; or nothing.
  std::string obstacle{};
  Vector3d anchor_m = Vector3d::Zero(), axis = Vector3d::UnitX();
  double angle_rad = 0;
  std::optional<std::pair<double, double>> range_rad{};
  // Zero where the file gives none. The gains are those of its servo.
  double torque_nm = 0, speed_rad_s = 0, armature = 0, friction_nm = 0, damping = 0, kp = 0, kd = 0;
  double spring_nm_rad = 0, spring_rest_rad = 0;

  // What is worked out about it.
  Use use = Use::kHeld;
  v1::JointRole role = v1::JOINT_ROLE_OTHER;
  v1::Side side = v1::SIDE_MIDDLE;
  // The link of its mirror image, or -1. That joint moves by `mirror_sign` times as much.
  int mirror = -1, mirror_sign = 1;
};

// The hull of spheres around some points, or of a mesh that is read only if it is needed.
struct Shape {
  bool collides = false;
  Eigen::Affine3d link_from_shape = Eigen::Affine3d::Identity();
  std::vector<Vector3d> points{};
  double radius_m = 0;
  // As the file names it, and where it is if it is there.
  std::string mesh_name{};
  Path mesh{};
};

struct Link {
  std::string name, place;
  // Earlier in the list; -1 for the root.
  int parent = -1;
  std::optional<SourceJoint> joint{};
  Isometry3d frame = Isometry3d::Identity();
  Vector3d com_m = Vector3d::Zero();
  double mass_kg = 0;
  // About the centre of mass.
  Matrix3d inertia = Matrix3d::Zero();
  bool inertia_is_mended = false;
  std::vector<Shape> shapes{};
};

// The mass, centre of mass and inertia of links taken together.
struct Lump {
  void Add(double added_kg, const Vector3d& at_m, const Matrix3d& added_inertia);
  void Add(const Link& link) { Add(link.mass_kg, link.com_m, link.inertia); }
  double InertiaAbout(const SourceJoint& joint) const {
    return joint.axis.dot(inertia * joint.axis) + mass_kg * Square(joint.DistanceM(com_m));
  }

  double mass_kg = 0;
  Vector3d com_m = Vector3d::Zero();
  Matrix3d inertia = Matrix3d::Zero();
};

// Something that acts across joints, such as a tendon.
struct Coupling {
  // Such as "robot.xml: the tendon 'left'".
  std::string subject;
  // Those whose joints it ties together.
  std::vector<int> links;
};

// A frame in which an IMU may measure.
struct NamedFrame {
  std::string name;
  int link = 0;
  Matrix3d link_from_frame = Matrix3d::Identity();
  bool is_imu = false;
};

// Links are in depth-first order. A joint is known by the index of the link that it moves.
struct Description {
  SourceJoint& joint(int link) { return *links[link].joint; }
  const SourceJoint& joint(int link) const { return *links[link].joint; }
  int size() const { return static_cast<int>(links.size()); }

  bool IsUnder(int link, int ancestor) const;
  // A link, and all that hangs on it.
  std::vector<int> Subtree(int link) const;
  Lump Carried(int link) const;
  // The nearest link, from this one up, that is the root or whose joint moves.
  int GroupOf(int link) const;
  // The moving joints, each after those that carry it; and those that one group carries directly.
  std::vector<int> MovingJoints() const;
  std::vector<int> JointsOn(int group) const;

  void Move(const Isometry3d& motion) { Move(0, motion); }
  void Move(int link, const Isometry3d& motion);
  void SetAngle(int link, double angle_rad);
  // Moves its mirror image too, as far as both ranges allow.
  void SetAngleOfPair(int link, double angle_rad, double margin_rad = 0);

  std::string name;
  std::vector<Link> links;
  std::vector<Coupling> couplings;
  std::vector<NamedFrame> frames;
  // What was guessed, mended or left out, for the user.
  std::vector<std::string> notes;
  // MuJoCo's own reading of the file, or why there is none.
  absl::StatusOr<std::shared_ptr<const mjModel>> source;
};

// What to do about a leg that is a linkage.
inline constexpr std::string_view kOpenChainAdvice =
    "Describe each leg as an open chain of hinges: remove any linkage, and drive its joints "
    "directly";

// Whether a link or a site is named as an IMU's frame is.
bool IsNamedImu(std::string_view name);

// Some names for a note, with a count in place of the rest if there are many.
std::string Listed(std::span<const std::string> names);

// Whether any body could have it; and the nearest inertia that one of this mass could.
bool IsPossible(const Matrix3d& inertia);
Matrix3d MendInertia(const Matrix3d& inertia, double mass_kg);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_DESCRIPTION_H_
