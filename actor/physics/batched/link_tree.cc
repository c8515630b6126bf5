#include "actor/physics/batched/link_tree.h"

#include <algorithm>
#include <cmath>

#include "actor/model/terrain.h"

namespace stride {

namespace {

struct Frame {
  Vector3 origin_m;
  Quaternion world_from_frame;
};

Float3 Narrow(const Vector3& v) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

Float3 PointIn(const Frame& frame, const Vector3& point_m) {
  return Narrow(frame.world_from_frame.WorldToBody(Minus(point_m, frame.origin_m)));
}

Placement PlacementIn(const Frame& outer, const Frame& inner) {
  Placement placement{PointIn(outer, inner.origin_m)};
  for (int i = 0; i < 3; ++i) {
    Vector3 axis{};
    axis[i] = 1;
    placement.axes[i] =
        Narrow(outer.world_from_frame.WorldToBody(inner.world_from_frame.BodyToWorld(axis)));
  }
  return placement;
}

// A frame that is given in a body's.
Frame Within(const Frame& body, const mjtNum* positions, const mjtNum* orientations, int index) {
  return {Plus(body.origin_m, body.world_from_frame.BodyToWorld(VectorAt(positions, index))),
          body.world_from_frame * QuaternionAt(orientations, index)};
}

Softness SoftnessOf(const mjtNum* solrefs, const mjtNum* solimps, int index, double timestep_s) {
  const mjtNum *solref = solrefs + mjNREF * index, *solimp = solimps + mjNIMP * index;
  const auto bounded = [](double value) {
    return static_cast<float>(std::clamp(value, mjMINIMP, mjMAXIMP));
  };
  Softness softness{.near = bounded(solimp[0]),
                    .far = bounded(solimp[1]),
                    .width = static_cast<float>(solimp[2]),
                    .midpoint = bounded(solimp[3])};
  // Negative values give stiffness and damping themselves.
  const double time_s = std::max(solref[0], 2 * timestep_s);
  softness.stiffness_per_s2 =
      (solref[0] > 0 ? 1 / Square(time_s * solref[1]) : -solref[0]) / Square(softness.far);
  softness.damping_per_s = (solref[0] > 0 ? 2 / time_s : -solref[1]) / softness.far;
  return softness;
}

int ParentOf(const mjModel& model, int joint) {
  return model.dof_jntid[model.dof_parentid[model.jnt_dofadr[joint]]];
}

TreeLink HingeOf(const mjModel& model, int joint) {
  const int dof = model.jnt_dofadr[joint], position = model.jnt_qposadr[joint];
  TreeLink link;
  link.zero_rad = model.qpos0[position];
  link.min_rad = model.jnt_limited[joint] ? model.jnt_range[2 * joint] : -1e9;
  link.max_rad = model.jnt_limited[joint] ? model.jnt_range[2 * joint + 1] : 1e9;
  link.damping_nm_s = model.dof_damping[dof];
  link.spring_nm = model.jnt_stiffness[joint];
  link.spring_rest_rad = model.qpos_spring[position];
  link.limit = SoftnessOf(model.jnt_solref, model.jnt_solimp, joint, model.opt.timestep);
  link.friction = SoftnessOf(model.dof_solref, model.dof_solimp, dof, model.opt.timestep);
  return link;
}

std::vector<int> JointsByDepth(const mjModel& model) {
  std::vector<int> joints(model.njnt), depths(model.njnt);
  for (int joint = 1; joint < model.njnt; ++joint) {
    joints[joint] = joint;
    depths[joint] = 1 + depths[ParentOf(model, joint)];
  }
  std::ranges::stable_sort(joints, {}, [&](int joint) { return depths[joint]; });
  return joints;
}

void FindLimbs(LinkTree* tree) {
  std::vector<TreeLink>& links = tree->links;
  tree->depth_starts = {0};
  for (int i = 0; TreeLink& link : links) {
    link.ends_limb = std::ranges::count(links, i, &TreeLink::parent) != 1;
    if (link.parent >= tree->depth_starts.back()) tree->depth_starts.push_back(i);
    const int above = i++ == 0 ? -1 : links[link.parent].limb;
    link.limb =
        above < 0 || links[link.parent].ends_limb ? static_cast<int>(tree->limbs.size()) : above;
    if (link.limb == above) continue;
    tree->limbs.push_back({above});
    if (above >= 0) tree->limbs[above].children.push_back(link.limb);
  }
  tree->depth_starts.push_back(static_cast<int>(links.size()));
}

TreeBody BodyOf(const mjModel& model, int id, int link, const Frame& link_frame,
                const Frame& frame) {
  TreeBody body{link, PlacementIn(link_frame, frame), static_cast<float>(model.body_mass[id]),
                Narrow(VectorAt(model.body_ipos, id))};
  const Placement principal =
      PlacementIn(link_frame, Within(frame, model.body_ipos, model.body_iquat, id));
  for (int column = 0, entry = 0; column < 3; ++column) {
    for (int row = 0; row <= column; ++row, ++entry) {
      for (int k = 0; k < 3; ++k)
        body.inertia_kg_m2[entry] +=
            model.body_inertia[3 * id + k] * principal.axes[k][row] * principal.axes[k][column];
    }
  }
  return body;
}

TreeShape ShapeOf(const mjModel& model, int geom, int link, const Frame& link_frame,
                  const Frame& body_frame) {
  const Frame frame = Within(body_frame, model.geom_pos, model.geom_quat, geom);
  const Float3 size_m = Narrow(VectorAt(model.geom_size, geom));
  const int type = model.geom_type[geom];
  const bool round = type == mjGEOM_SPHERE || type == mjGEOM_CAPSULE;
  TreeShape shape{.geom = geom,
                  .type = type,
                  .body = model.geom_bodyid[geom],
                  .link = link,
                  .placement = PlacementIn(link_frame, frame),
                  .half_size_m = round ? Float3{0, 0, type == mjGEOM_CAPSULE ? size_m[1] : 0}
                                 : type == mjGEOM_CYLINDER ? Float3{size_m[0], size_m[0], size_m[1]}
                                                           : size_m,
                  .radius_m = round ? size_m[0] : 0,
                  .points = {},
                  .hits_ground = ((model.geom_contype[geom] & model.geom_conaffinity[0]) |
                                  (model.geom_conaffinity[geom] & model.geom_contype[0])) != 0,
                  .is_sole = false,
                  .in_pair = false};
  const int points = type == mjGEOM_BOX ? 8 : type == mjGEOM_CAPSULE ? 2 : type == mjGEOM_SPHERE;
  for (int point = 0; point < points; ++point) {
    Vector3 corner_m;
    for (int axis = 0; axis < 3; ++axis)
      corner_m[axis] = ((point >> (2 - axis) & 1) != 0 ? -1 : 1) * shape.half_size_m[axis];
    shape.points.push_back(
        {PointIn(link_frame, Plus(frame.origin_m, frame.world_from_frame.BodyToWorld(corner_m))),
         shape.radius_m});
  }
  return shape;
}

void PairShapes(const RobotModel& robot, LinkTree* tree) {
  const mjModel& model = *robot.nominal;
  const auto use = [&](int geom) {
    const auto shape = std::ranges::find(tree->shapes, geom, &TreeShape::geom);
    shape->in_pair = true;
    return static_cast<int>(shape - tree->shapes.begin());
  };
  for (const auto& [a, b] : SelfCollisionPairs(robot)) {
    tree->pairs.push_back(
        {use(a), use(b),
         static_cast<float>(
             std::max({model.geom_friction[3 * a], model.geom_friction[3 * b], mjMINMU})),
         SoftnessOf(model.geom_solref, model.geom_solimp, a, model.opt.timestep)});
  }
}

float SteepestPerM(const float* heights) {
  float along_x = 0, along_y = 0;
  for (int i = 0; i < kTerrainCells * kTerrainPoints; ++i) {
    along_x = std::max(
        along_x, std::abs(heights[i + 1] - heights[i]) * (i % kTerrainPoints < kTerrainCells));
    along_y = std::max(along_y, std::abs(heights[i + kTerrainPoints] - heights[i]));
  }
  return std::hypot(along_x, along_y) / kTerrainCellM;
}

}  // namespace

std::vector<std::pair<int, int>> SelfCollisionPairs(const RobotModel& robot) {
  const mjModel& model = *robot.nominal;
  const auto is_parent = [&](int parent, int child) {
    return model.body_weldid[model.body_parentid[child]] == parent;
  };
  std::vector<std::pair<int, int>> pairs;
  for (int b = 0; b < model.ngeom; ++b) {
    for (int a = 0; a < b; ++a) {
      const int body_a = model.geom_bodyid[a], body_b = model.geom_bodyid[b];
      const int link_a = model.body_weldid[body_a], link_b = model.body_weldid[body_b];
      if (robot.roles[body_a].ground || robot.roles[body_b].ground || link_a == link_b ||
          is_parent(link_a, link_b) || is_parent(link_b, link_a) ||
          std::ranges::count(std::span(model.exclude_signature, model.nexclude),
                             (body_a << 16) + body_b) > 0)
        continue;
      if (((model.geom_contype[a] & model.geom_conaffinity[b]) |
           (model.geom_contype[b] & model.geom_conaffinity[a])) != 0)
        pairs.emplace_back(a, b);
    }
  }
  return pairs;
}

LinkTree::LinkTree(const RobotModel& robot)
    : timestep_s(robot.timestep_s()),
      gravity_m_s2(-robot.nominal->opt.gravity[2]),
      links(1),
      bodies(robot.bodies_end()) {
  const mjModel& model = *robot.nominal;
  const Owned<mjData> data(mj_makeData(&model));
  mj_kinematics(&model, data.get());
  const auto body_frame = [&](int body) {
    return Frame{VectorAt(data->xpos, body), QuaternionAt(data->xquat, body)};
  };
  const std::vector<int> joints = JointsByDepth(model);
  const auto link_of = [&](int joint) {
    return static_cast<int>(std::ranges::find(joints, joint) - joints.begin());
  };
  std::vector<Frame> frames{body_frame(robot.base)};
  for (const int joint : std::span(joints).subspan(1)) {
    const int dof = model.jnt_dofadr[joint];
    mjtNum turn[4];
    mju_quatZ2Vec(turn, data->xaxis + 3 * joint);
    frames.push_back({VectorAt(data->xanchor, joint), QuaternionAt(turn)});
    TreeLink& link = links.emplace_back(HingeOf(model, joint));
    link.parent = link_of(ParentOf(model, joint));
    link.joint = static_cast<int>(std::ranges::find(robot.joints, dof, &JointSpec::dof_index) -
                                  robot.joints.begin());
    link.placement = PlacementIn(frames[link.parent], frames.back());
    has_damping |= link.damping_nm_s > 0;
  }
  FindLimbs(this);
  for (int body = 1; body < robot.bodies_end(); ++body) {
    const int moving = model.body_weldid[body],
              link = link_of(model.body_jntadr[moving] + model.body_jntnum[moving] - 1);
    bodies[body] = BodyOf(model, body, link, frames[link], body_frame(body));
    for (int geom = model.body_geomadr[body], left = model.body_geomnum[body]; left > 0;
         ++geom, --left) {
      if ((model.geom_contype[geom] | model.geom_conaffinity[geom]) == 0) continue;
      shapes.push_back(ShapeOf(model, geom, link, frames[link], body_frame(body)));
      shapes.back().is_sole = std::ranges::count(robot.sole_spheres, geom, &SoleSphere::geom) > 0;
      bodies[body].collides = true;
    }
  }
  PairShapes(robot, this);
  for (const auto& [body, position_body_m] : robot.probes) {
    const int link = bodies[body].link;
    const Frame frame = body_frame(body);
    probes.push_back(
        {link, PointIn(frames[link],
                       Plus(frame.origin_m, frame.world_from_frame.BodyToWorld(position_body_m)))});
  }
  ground = SoftnessOf(model.geom_solref, model.geom_solimp, 0, model.opt.timestep);
  for (int map = 0; map < model.nhfield; ++map)
    steepest_per_m[map] = SteepestPerM(model.hfield_data + model.hfield_adr[map]);
}

}  // namespace stride
