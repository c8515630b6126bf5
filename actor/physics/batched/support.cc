#include "actor/physics/batched/support.h"

#include <algorithm>

#include "actor/physics/batched/link_tree.h"

namespace stride {

namespace {

bool IsSet(const mjtNum* array, int index, int width = 1) {
  return !mju_isZero(array + index * width, width);
}

bool HasUsualCurve(const mjtNum* solrefs, const mjtNum* solimps, int index) {
  const mjtNum *solref = solrefs + mjNREF * index, *solimp = solimps + mjNIMP * index;
  return (solref[0] > 0) == (solref[1] > 0) && solimp[2] > 1e-9 && solimp[4] == 2;
}

constexpr std::string_view kOddCurve =
    "a solref of mixed signs, or a solimp whose width is 0 or whose power is not 2";

std::string NameOf(const mjModel& model, mjtObj type, int id) {
  const char* name = mj_id2name(&model, type, id);
  return name == nullptr ? absl::StrCat("number ", id) : Quoted(name);
}

std::string_view OddityOfJoint(const mjModel& model, int joint) {
  const int dof = model.jnt_dofadr[joint];
  if (model.jnt_type[joint] == mjJNT_FREE) {
    const bool loaded = IsSet(model.dof_armature, 0, 6) || IsSet(model.dof_damping, 0, 6) ||
                        IsSet(model.dof_frictionloss, 0, 6) || IsSet(model.jnt_stiffness, 0);
    if (loaded) return "armature, damping, friction or a spring; write it as <freejoint/>";
  }
  if (IsSet(model.jnt_stiffnesspoly, joint, mjNPOLY) || IsSet(model.dof_dampingpoly, dof, mjNPOLY))
    return "a spring or damping that is not linear";
  if (model.jnt_actuatorid[joint] != -1) return "an actuator with its own damping or armature";
  if (IsSet(model.jnt_margin, joint)) return "a margin";
  return HasUsualCurve(model.jnt_solref, model.jnt_solimp, joint) &&
                 HasUsualCurve(model.dof_solref, model.dof_solimp, dof)
             ? ""
             : kOddCurve;
}

std::string_view OddityOfGeom(const mjModel& model, int geom) {
  if ((model.geom_contype[geom] | model.geom_conaffinity[geom]) == 0) return "";
  if (model.geom_type[geom] < mjGEOM_SPHERE || model.geom_type[geom] > mjGEOM_BOX)
    return "a shape that is not a solid primitive";
  if (IsSet(model.geom_margin, geom) || IsSet(model.geom_gap, geom))
    return "a shape with a margin or a gap";
  return IsSet(model.geom_surfacevel, geom, 6) || IsSet(model.geom_adhesion, geom)
             ? "a shape with a moving or adhesive surface"
             : "";
}

std::string_view OddityOfPair(const mjModel& model, int a, int b) {
  const auto same = [&](const auto* array, int width) {
    return std::equal(array + a * width, array + (a + 1) * width, array + b * width);
  };
  if (!same(model.geom_priority, 1) || !same(model.geom_solref, mjNREF) ||
      !same(model.geom_solimp, mjNIMP))
    return "different priority, solref or solimp";
  if (std::max(model.geom_condim[a], model.geom_condim[b]) != 3) return "a condim other than 3";
  // Rows get stiffer as friction falls, beyond what single precision can solve.
  if (std::max(model.geom_friction[3 * a], model.geom_friction[3 * b]) < 0.01)
    return "a friction below 0.01";
  return HasUsualCurve(model.geom_solref, model.geom_solimp, a) ? "" : kOddCurve;
}

}  // namespace

std::string WhyNotBatched(const RobotModel& robot) {
  const mjModel& model = *robot.nominal;
  const auto link_of = [&](int geom) { return NameOf(model, mjOBJ_BODY, model.geom_bodyid[geom]); };
  for (int joint = 0; joint < model.njnt; ++joint) {
    if (const std::string_view oddity = OddityOfJoint(model, joint); !oddity.empty())
      return absl::StrCat(
          joint == 0 ? "the free joint" : "the joint " + NameOf(model, mjOBJ_JOINT, joint), " has ",
          oddity);
  }
  for (int body = 1; body < robot.bodies_end(); ++body) {
    if (model.body_rootid[body] != robot.base)
      return absl::StrCat("the body ", NameOf(model, mjOBJ_BODY, body),
                          " is not part of the robot");
    if (IsSet(model.body_gravcomp, body))
      return absl::StrCat("the link ", NameOf(model, mjOBJ_BODY, body),
                          " has gravity compensation");
  }
  for (int geom = 0; geom < model.ngeom; ++geom) {
    if (robot.roles[model.geom_bodyid[geom]].ground) continue;
    if (const std::string_view oddity = OddityOfGeom(model, geom); !oddity.empty())
      return absl::StrCat("the link ", link_of(geom), " has ", oddity);
  }
  for (const auto& [a, b] : SelfCollisionPairs(robot)) {
    if (const std::string_view oddity = OddityOfPair(model, a, b); !oddity.empty())
      return absl::StrCat("shapes of ", link_of(a), " and ", link_of(b), " can touch, and have ",
                          oddity);
  }
  return "";
}

}  // namespace stride
