#include "actor/model/scene.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "actor/model/stairs.h"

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
bool NamesAFile(std::string_view mjcf) {
  for (const std::string_view part : absl::StrSplit(mjcf, "-->")) {
    if (absl::StrContains(part.substr(0, part.find("<!--")), "file=")) return true;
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
  if (!physics.joint_friction()) spec->option.disableflags |= mjDSBL_FRICTIONLOSS;
  spec->visual.global.bvactive = 0;
  spec->compiler.fusestatic = 0;
  spec->memory = 4 << 20;
}

void AddHeightField(const Terrain& terrain, mjSpec* spec, mjsGeom* ground) {
  mjsHField* field = mjs_addHField(spec);
  mjs_setName(field->element, "stride_terrain");
  field->nrow = Terrain::kRows;
  field->ncol = Terrain::kColumns;
  // The height is the most that any episode sets, so that bounding volumes hold for all.
  std::ranges::copy(
      std::array{Terrain::kRegions * Terrain::kRegionM / 2, Terrain::kRegionM / 2, 3.0, 1.0},
      field->size);
  mjs_setFloat(field->userdata, terrain.heights().data(),
               static_cast<int>(terrain.heights().size()));
  ground->type = mjGEOM_HFIELD;
  mjs_setString(ground->hfieldname, "stride_terrain");
}

// A shape with MuJoCo's own defaults, whatever the robot's file has made them.
mjsGeom* AddGroundShape(mjsBody* body) {
  mjsGeom* geom = mjs_addGeom(body, nullptr);
  mjsGeom plain;
  mjs_defaultGeom(&plain);
  for (const auto handle :
       {&mjsGeom::material, &mjsGeom::hfieldname, &mjsGeom::meshname, &mjsGeom::info})
    plain.*handle = geom->*handle;
  plain.element = geom->element;
  plain.userdata = geom->userdata;
  plain.plugin = geom->plugin;
  *geom = plain;
  geom->contype = geom->conaffinity = 0xffff;
  geom->priority = 100;
  return geom;
}

mjsGeom* AddGround(mjsBody* world) {
  mjsGeom* ground = AddGroundShape(world);
  mjs_setName(ground->element, "stride_ground");
  ground->type = mjGEOM_PLANE;
  std::ranges::copy(std::array{0.0, 0.0, 1.0}, ground->size);
  return ground;
}

mjsGeom* AddTread(mjsBody* world, int index) {
  mjsBody* body = mjs_addBody(world, nullptr);
  body->mocap = 1;
  mjsGeom* box = AddGroundShape(body);
  mjs_setName(box->element, absl::StrCat("stride_tread_", index).c_str());
  box->type = mjGEOM_BOX;
  box->density = 0;
  std::ranges::copy(Tread::kMaxHalfSizeM, box->size);
  std::ranges::copy(std::array{0.7F, 0.64F, 0.55F, 1.0F}, box->rgba);
  return box;
}

// Listed pairs skip the broad phase, which costs more than the few tests it saves.
void KeepOnlySoles(const v1::Robot& robot, mjSpec* spec, mjsBody* world,
                   std::span<mjsGeom* const> grounds) {
  for (mjsGeom* geom : GeomsOf(world, true)) geom->contype = geom->conaffinity = 0;
  spec->compiler.discardvisual = 1;
  int count = 0;
  for (const std::string& name : {robot.left_foot(), robot.right_foot()}) {
    mjsBody* foot = mjs_findBody(spec, name.c_str());
    if (foot == nullptr || foot == world) continue;
    for (mjsGeom* geom : GeomsOf(foot, false)) {
      if (geom->type != mjGEOM_SPHERE) continue;
      const std::string sole = absl::StrCat("stride_sole_", count++);
      mjs_setName(geom->element, sole.c_str());
      for (const mjsGeom* ground : grounds) {
        mjsPair* pair = mjs_addPair(spec, nullptr);
        mjs_setString(pair->geomname1, mjs_getName(ground->element)->c_str());
        mjs_setString(pair->geomname2, sole.c_str());
      }
    }
  }
}

}  // namespace

absl::StatusOr<Owned<mjModel>> CompileScene(const v1::TaskBundle& bundle,
                                            const v1::Physics& physics, const Terrain* terrain,
                                            int treads) {
  TameMujoco();
  // A run, its actors and its policies have this text and no other file.
  if (NamesAFile(bundle.mjcf()))
    return Invalid(
        "the model names another file, but must be whole in one; `stride import` makes it so");
  std::array<char, 1000> error{};
  const Owned<mjSpec> spec(
      mj_parseXMLString(bundle.mjcf().c_str(), nullptr, error.data(), error.size()));
  if (spec == nullptr) return Invalid(absl::StripAsciiWhitespace(error.data()));
  for (const mjtObj type :
       {mjOBJ_MESH, mjOBJ_HFIELD, mjOBJ_FLEX, mjOBJ_PAIR, mjOBJ_EQUALITY, mjOBJ_TENDON}) {
    if (mjs_firstElement(spec.get(), type) != nullptr) {
      return Invalid("the model has a <", mju_type2Str(type),
                     ">, but must be a plain tree of primitive shapes");
    }
  }
  mjsBody* world = mjs_findBody(spec.get(), "world");
  for (mjsGeom* scenery : GeomsOf(world, false)) mjs_delete(spec.get(), scenery->element);
  SetOptions(physics, spec.get());
  std::vector grounds{AddGround(world)};
  if (terrain != nullptr) AddHeightField(*terrain, spec.get(), grounds[0]);
  for (int i = 0; i < treads; ++i) grounds.push_back(AddTread(world, i));
  if (physics.collisions() == v1::COLLISIONS_SOLES) {
    KeepOnlySoles(bundle.robot(), spec.get(), world, grounds);
  }
  Owned<mjModel> model(mj_compile(spec.get(), nullptr));
  if (model == nullptr) return Invalid(absl::StripAsciiWhitespace(mjs_getError(spec.get())));
  if (physics.collisions() == v1::COLLISIONS_SOLES) {
    std::fill_n(model->body_contype, model->nbody, 0);
    std::fill_n(model->body_conaffinity, model->nbody, 0);
  }
  return model;
}

}  // namespace stride
