#include "actor/model/scene.h"

#include <tinyxml2.h>

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "actor/model/model_file.h"
#include "actor/model/stairs.h"
#include "actor/model/terrain.h"

namespace stride {

namespace {

std::vector<mjsGeom*> GeomsOf(mjsBody* body, bool with_descendants) {
  std::vector<mjsGeom*> geoms;
  for (mjsElement* element = mjs_firstChild(body, mjOBJ_GEOM, with_descendants); element != nullptr;
       element = mjs_nextChild(body, element, with_descendants)) {
    geoms.push_back(mjs_asGeom(element));
  }
  return geoms;
}

// MuJoCo reads included files while parsing, and keeps no trace of them.
bool NamesAFile(const tinyxml2::XMLElement* element) {
  for (; element != nullptr; element = element->NextSiblingElement()) {
    for (const auto* attribute = element->FirstAttribute(); attribute != nullptr;
         attribute = attribute->Next()) {
      if (absl::StartsWithIgnoreCase(attribute->Name(), "file")) return true;
    }
    if (NamesAFile(element->FirstChildElement())) return true;
  }
  return false;
}

void SetOptions(const v1::Physics& physics, mjSpec* spec) {
  mj_defaultOption(&spec->option);
  spec->option.iterations = physics.solver_iterations();
  spec->option.ls_iterations = physics.line_search_iterations();
  spec->option.tolerance = physics.tolerance();
  // Bounding volumes hang on the centres of mass, which are drawn anew; the rest is unused.
  spec->option.disableflags = mjDSBL_MIDPHASE | mjDSBL_ISLAND | mjDSBL_ACTUATION | mjDSBL_SENSOR;
  spec->visual.global.bvactive = 0;
  spec->compiler.fusestatic = 0;
  spec->memory = 4 << 20;
}

void AddHeightFields(mjSpec* spec, mjsGeom* ground) {
  UseFacetCollisions();
  const std::vector<float> level(kTerrainPoints * kTerrainPoints);
  for (int map = 0; map < kTerrainMaps; ++map) {
    const std::string name = absl::StrCat("stride_terrain_", map);
    mjsHField* field = mjs_addHField(spec);
    mjs_setName(field->element, name.c_str());
    field->nrow = field->ncol = kTerrainPoints;
    std::ranges::copy(std::array{kTerrainSideM / 2, kTerrainSideM / 2, 1.0, 1.0}, field->size);
    mjs_setFloat(field->userdata, level.data(), static_cast<int>(level.size()));
    mjs_setString(ground->hfieldname, name.c_str());
  }
  ground->type = mjGEOM_HFIELD;
}

mjsGeom* AddGroundShape(mjsBody* body) {
  mjsGeom* geom = AddPlainGeom(body);
  geom->contype = geom->conaffinity = 0xffff;
  geom->priority = INT32_MAX;
  return geom;
}

mjsGeom* AddGround(mjsBody* world) {
  mjsGeom* ground = AddGroundShape(world);
  mjs_setName(ground->element, "stride_ground");
  ground->type = mjGEOM_PLANE;
  std::ranges::copy(std::array{0.0, 0.0, 1.0}, ground->size);
  return ground;
}

void AddTread(mjsBody* world, int index) {
  mjsBody* body = mjs_addBody(world, nullptr);
  body->mocap = 1;
  mjsGeom* box = AddGroundShape(body);
  mjs_setName(box->element, absl::StrCat("stride_tread_", index).c_str());
  box->type = mjGEOM_BOX;
  box->density = 0;
  std::ranges::copy(Tread::kMaxHalfSizeM, box->size);
  std::ranges::copy(std::array{0.7F, 0.64F, 0.55F, 1.0F}, box->rgba);
}

void KeepOnlySoles(const v1::Robot& robot, mjsBody* world) {
  for (mjsGeom* geom : GeomsOf(world, true)) {
    const std::string& link = *mjs_getName(mjs_getParent(geom->element)->element);
    geom->contype =
        geom->type == mjGEOM_SPHERE && (link == robot.left_foot() || link == robot.right_foot());
    geom->conaffinity = 0;
  }
}

void KeepOnlyLegPairs(const v1::Robot& robot, mjsBody* world) {
  // The ground collides with this bit, and no link does.
  constexpr int kGroundOnly = 1 << 15;
  std::set<mjsGeom*> of_legs;
  for (const std::string& name : {robot.left_foot(), robot.right_foot()}) {
    mjsBody* foot = mjs_findChild(world, name.c_str());
    for (mjsBody* link = foot; link != nullptr && mjs_getParent(link->element) != world;
         link = mjs_getParent(link->element))
      std::ranges::copy(GeomsOf(link, link == foot), std::inserter(of_legs, of_legs.end()));
  }
  for (mjsGeom* geom : GeomsOf(world, true)) {
    if (of_legs.contains(geom)) {
      geom->conaffinity &= ~kGroundOnly;
    } else if ((geom->contype | geom->conaffinity) != 0) {
      geom->contype = kGroundOnly;
      geom->conaffinity = 0;
    }
  }
}

// Removes the joints, and leaves their links where the joints' rest pose puts them.
absl::Status Weld(std::span<const JointSpec> welded, mjSpec* spec) {
  if (welded.empty()) return absl::OkStatus();
  ABSL_ASSIGN_OR_RETURN(const Owned<mjModel> model, CompileModel(spec));
  const Owned<mjData> data(mj_makeData(model.get()));
  for (const JointSpec& joint : welded) data->qpos[joint.qpos_index] = joint.rest_rad;
  mj_kinematics(model.get(), data.get());
  for (const JointSpec& joint : welded) {
    const int id = model->dof_bodyid[joint.dof_index], parent = model->body_parentid[id];
    mjsElement* element = mjs_findElement(spec, mjOBJ_JOINT, joint.name.c_str());
    mjsBody* body = mjs_getParent(element);
    if (model->body_jntnum[id] > 1 || mjs_getFrame(body->element) != nullptr)
      return Invalid("cannot weld ", Quoted(joint.name),
                     ": its link has other joints, or is in a <frame>");
    mjtNum position[3], orientation[4];
    mju_negPose(position, orientation, data->xpos + 3 * parent, data->xquat + 4 * parent);
    mju_mulPose(body->pos, body->quat, position, orientation, data->xpos + 3 * id,
                data->xquat + 4 * id);
    body->alt.type = mjORIENTATION_QUAT;
    mjs_delete(spec, element);
  }
  return absl::OkStatus();
}

absl::StatusOr<Owned<mjSpec>> ParseOwnModel(const v1::TaskBundle& bundle) {
  TameMujoco();
  // A run, its actors and its policies have this text and no other file.
  tinyxml2::XMLDocument document;
  if (document.Parse(bundle.mjcf().c_str()) != tinyxml2::XML_SUCCESS)
    return Invalid("line ", document.ErrorLineNum(), ": not well-formed XML (",
                   document.ErrorName(), ")");
  if (NamesAFile(document.RootElement()))
    return Invalid(
        "the model names another file, but must be whole in one; `stride import` makes it so");
  std::array<char, 1000> error{};
  Owned<mjSpec> spec(mj_parseXMLString(bundle.mjcf().c_str(), nullptr, error.data(), error.size()));
  if (spec == nullptr) return Invalid(absl::StripAsciiWhitespace(error.data()));
  for (const mjtObj type :
       {mjOBJ_MESH, mjOBJ_HFIELD, mjOBJ_FLEX, mjOBJ_PAIR, mjOBJ_EQUALITY, mjOBJ_TENDON}) {
    if (mjs_firstElement(spec.get(), type) != nullptr) {
      return Invalid("the model has a <", mju_type2Str(type),
                     ">, but must be a plain tree of primitive shapes");
    }
  }
  return spec;
}

}  // namespace

absl::StatusOr<Owned<mjModel>> CompileScene(const v1::TaskBundle& bundle, const mjSpec* makers,
                                            const v1::Physics& physics, const GroundLayout& ground,
                                            std::span<const JointSpec> welded) {
  ABSL_ASSIGN_OR_RETURN(const Owned<mjSpec> spec, makers == nullptr
                                                      ? ParseOwnModel(bundle)
                                                      : Owned<mjSpec>(mj_copySpec(makers)));
  mjsBody* world = mjs_findBody(spec.get(), "world");
  for (mjsGeom* scenery : GeomsOf(world, false)) mjs_delete(spec.get(), scenery->element);
  SetOptions(physics, spec.get());
  // Stride has no use for these, and they could name joints that are welded.
  for (const mjtObj type : {mjOBJ_SENSOR, mjOBJ_KEY}) {
    for (mjsElement* element : ElementsOf(spec.get(), type)) mjs_delete(spec.get(), element);
  }
  ABSL_RETURN_IF_ERROR(Weld(welded, spec.get()));
  if (physics.collisions() == v1::COLLISIONS_SOLES) KeepOnlySoles(bundle.robot(), world);
  if (physics.collisions() == v1::COLLISIONS_LEGS) KeepOnlyLegPairs(bundle.robot(), world);
  mjsGeom* floor = AddGround(world);
  if (ground.terrain_key) AddHeightFields(spec.get(), floor);
  for (int i = 0; i < ground.treads; ++i) AddTread(world, i);
  ABSL_ASSIGN_OR_RETURN(Owned<mjModel> model, CompileModel(spec.get()));
  if (!physics.joint_friction()) std::fill_n(model->dof_frictionloss, model->nv, 0);
  if (ground.terrain_key) GenerateTerrain(*ground.terrain_key, model.get());
  // The ground has no bounds.
  model->geom_rbound[0] = 0;
  return model;
}

}  // namespace stride
