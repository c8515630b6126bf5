#ifndef STRIDE_ACTOR_MODEL_ROBOT_MODEL_H_
#define STRIDE_ACTOR_MODEL_ROBOT_MODEL_H_

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "actor/model/scene.h"
#include "common/policy/sensor_frame.h"

namespace stride {

// What a body's contacts mean.
struct BodyRole {
  bool ground = false, tread = false, trunk = false, penalized = false;
  // 0 for the left and 1 for the right; otherwise -1.
  int foot = -1;
};

// A point of a body, whose place an engine reports.
struct Probe {
  // The first probes come in pairs: left and then right, or the torso and a point above it. The
  // soles' spheres follow them. "Above" is a metre up in the rest pose.
  static constexpr int kFoot = 0, kAheadOfFoot = 2, kKnee = 4, kAboveFoot = 6, kTorso = 8,
                       kFirstSphere = 10;

  int body;
  Vector3 position_body_m{};
};

struct SoleSphere {
  int foot, geom;
  double radius_m;
};

// A robot on its ground, compiled for one physics setting, with every name resolved. It is
// immutable once it is shared.
struct RobotModel {
  // `makers` takes the place of the bundle's MJCF, and may have passive joints of its own.
  static absl::StatusOr<std::shared_ptr<RobotModel>> Build(const v1::TaskBundle& bundle,
                                                           const v1::Physics& physics,
                                                           const GroundLayout& ground,
                                                           Diagnostics* diagnostics,
                                                           const mjSpec* makers = nullptr);

  std::span<const JointSpec> driven_joints() const { return std::span(joints).first(driven); }
  // The robot's bodies are the model's from 1 up to this.
  int bodies_end() const { return static_cast<int>(nominal->nbody) - ground.treads; }
  double timestep_s() const { return nominal->opt.timestep; }
  JointValues RestPose() const;
  std::vector<std::string> LinkNames() const;
  // Why the payload link cannot take this change of mass; or nothing.
  std::string PayloadProblem(double added_kg) const;

  Owned<mjModel> nominal;
  GroundLayout ground;
  v1::Control control;
  // The joints that move: the driven ones in the policy's order, and then the held ones.
  std::vector<JointSpec> joints;
  int driven = 0;
  // Held joints that are fixed in this model.
  std::vector<JointSpec> welded_joints;
  // For each body.
  std::vector<BodyRole> roles;
  int base = 0, payload = 0;
  // A site, or -1 if the IMU measures in the base's frame.
  int imu_site = -1;
  // Left, then right.
  std::array<int, 2> feet{};
  std::vector<SoleSphere> sole_spheres;
  std::vector<Probe> probes;
  // For each link that the task's expressions name, the first of three probes: its origin, and the
  // points a metre ahead of it and above it in the rest pose.
  std::map<std::string, int> link_probes;
  int substeps = 1;
  // Of the base, in the rest pose on level ground.
  double rest_height_m = 0;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_MODEL_ROBOT_MODEL_H_
