// The model that MuJoCo compiled, as the batched engine uses it. There is a link for the base and
// one for each hinge, with its origin on the hinge and its z axis along it.
#ifndef STRIDE_ACTOR_PHYSICS_BATCHED_LINK_TREE_H_
#define STRIDE_ACTOR_PHYSICS_BATCHED_LINK_TREE_H_

#include <array>
#include <vector>

#include "actor/model/robot_model.h"

namespace stride {

using Float3 = std::array<float, 3>;

// Where one frame is in another.
struct Placement {
  Float3 origin_m{};
  // The frame's x, y and z axes.
  std::array<Float3, 3> axes{};
};

// How a constraint gives way: MuJoCo's `solref` and `solimp`, worked out for the time step.
struct Softness {
  float stiffness_per_s2 = 0, damping_per_s = 0;
  // The impedance goes from `near` to `far` as the depth goes from 0 to `width`.
  float near = 0, far = 0, width = 1, midpoint = 0;
};

struct TreeLink {
  // Earlier in the list. The base has none.
  int parent = -1;
  // In RobotModel::joints.
  int joint = -1;
  // In the parent, with the joint at `zero_rad`.
  Placement placement{};
  float zero_rad = 0, min_rad = 0, max_rad = 0;
  float damping_nm_s = 0, spring_nm = 0, spring_rest_rad = 0;
  Softness limit{}, friction{};
  // In LinkTree::limbs, and whether it is the furthest from the base there.
  int limb = 0;
  bool ends_limb = false;
};

// A chain of links without a branch.
struct TreeLimb {
  // Earlier in the list. The base's limb has none.
  int parent = -1;
  std::vector<int> children{};
};

struct TreeBody {
  int link = 0;
  Placement placement{};
  float mass_kg = 0;
  Float3 com_body_m{};
  // About the centre of mass, in the link's axes: xx, xy, yy, xz, yz, zz.
  std::array<float, 6> inertia_kg_m2{};
  bool collides = false;
};

// A sphere at the end or corner of a shape, which is what meets a plane or a facet.
struct ShapePoint {
  Float3 centre_link_m;
  float radius_m;
};

struct TreeShape {
  int geom, type, body, link;
  Placement placement;
  // It lies within `radius_m` of a box with these half sizes.
  Float3 half_size_m;
  float radius_m;
  // Empty for a shape that has none, such as an ellipsoid.
  std::vector<ShapePoint> points;
  bool hits_ground, is_sole, in_pair;
};

// Two of the robot's shapes that can touch.
struct ShapePair {
  int first, second;
  float friction;
  Softness softness;
};

struct TreeProbe {
  int link;
  Float3 position_link_m;
};

struct LinkTree {
  // The robot must be one that WhyNotBatched accepts.
  explicit LinkTree(const RobotModel& robot);

  float timestep_s, gravity_m_s2;
  // By their depth in the tree. Those of one depth, which are in different limbs, start at each of
  // `depth_starts`, whose last entry is the number of links.
  std::vector<TreeLink> links;
  std::vector<int> depth_starts;
  std::vector<TreeLimb> limbs;
  bool has_damping = false;
  // By the model's numbers, of which 0 is unused.
  std::vector<TreeBody> bodies;
  std::vector<TreeShape> shapes;
  std::vector<ShapePair> pairs;
  std::vector<TreeProbe> probes;
  // Stiffness and damping are each lane's own.
  Softness ground;
  // For each map of rough ground, its steepest gradient at a relief of 1 m.
  std::array<float, 3> steepest_per_m{};
};

// The pairs of the robot's own geoms that MuJoCo lets collide.
std::vector<std::pair<int, int>> SelfCollisionPairs(const RobotModel& robot);

}  // namespace stride

#endif  // STRIDE_ACTOR_PHYSICS_BATCHED_LINK_TREE_H_
