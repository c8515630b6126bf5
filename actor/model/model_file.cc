#include "actor/model/model_file.h"

#include <array>
#include <cmath>
#include <set>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "actor/model/mesh_file.h"
#include "actor/model/xml_file.h"
#include "common/task/diagnostics.h"

namespace stride {

namespace {

bool MujocoReads(const Path& file) {
  if (file.empty()) return false;
  TameMujoco();
  const Owned<mjSpec> spec(mj_makeSpec());
  mjsMesh* mesh = mjs_addMesh(spec.get(), nullptr);
  mjs_setName(mesh->element, "mesh");
  mjs_setString(mesh->file, file.c_str());
  mesh->inertia = mjMESH_INERTIA_SHELL;
  return Owned<mjModel>(mj_compile(spec.get(), nullptr)) != nullptr;
}

}  // namespace

std::vector<mjsElement*> ElementsOf(const mjSpec* spec, mjtObj type) {
  std::vector<mjsElement*> elements;
  for (mjsElement* element = mjs_firstElement(spec, type); element != nullptr;
       element = mjs_nextElement(spec, element))
    elements.push_back(element);
  return elements;
}

mjsGeom* AddPlainGeom(mjsBody* body) {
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
  return geom;
}

absl::StatusOr<Owned<mjSpec>> ParseModelFile(const Path& path) {
  TameMujoco();
  std::array<char, 1000> error{};
  ABSL_ASSIGN_OR_RETURN(std::string text, ReadXmlText(path));
  text = InPlainUrdf(std::move(text));
  mjVFS files;
  mj_defaultVFS(&files);
  const absl::Cleanup release = [&] { mj_deleteVFS(&files); };
  mj_addBufferVFS(&files, path.c_str(), text.data(), static_cast<int>(text.size()));
  Owned<mjSpec> spec(mj_parseXML(path.c_str(), &files, error.data(), error.size()));
  if (spec == nullptr)
    return Invalid(path.string(), ": ", absl::StripAsciiWhitespace(error.data()));
  spec->compiler.fusestatic = spec->compiler.discardvisual = 0;
  return spec;
}

absl::StatusOr<Owned<mjModel>> CompileModel(mjSpec* spec) {
  Owned<mjModel> model(mj_compile(spec, nullptr));
  if (model == nullptr) return Invalid(absl::StripAsciiWhitespace(mjs_getError(spec)));
  return model;
}

absl::StatusOr<std::vector<std::string>> DropUnreadableAssets(const Path& path, mjSpec* spec) {
  std::set<std::string> unreadable;
  for (mjsElement* element : ElementsOf(spec, mjOBJ_MESH)) {
    mjsMesh* mesh = mjs_asMesh(element);
    const Path file = *mesh->file;
    if (file.empty()) continue;
    const Path found = FindMesh(path, (spec->strippath ? file.filename() : file).string(),
                                *spec->compiler.meshdir);
    if (mjs_getName(element)->empty()) mjs_setName(element, file.stem().c_str());
    if (MujocoReads(found)) {
      mjs_setString(mesh->file, found.c_str());
    } else if (std::optional<Mesh> read = ReadMesh(found)) {
      mesh->file->clear();
      *mesh->uservert = std::move(read->vertices);
      *mesh->userface = std::move(read->faces);
    } else {
      unreadable.insert(*mjs_getName(element));
      mjs_delete(spec, element);
    }
  }
  spec->strippath = 0;

  Diagnostics diagnostics;
  for (mjsElement* element : ElementsOf(spec, mjOBJ_GEOM)) {
    const mjsGeom* geom = mjs_asGeom(element);
    if (!unreadable.contains(*geom->meshname)) continue;
    const mjsBody* body = mjs_getParent(element);
    const std::string& link = *mjs_getName(body->element);
    if (link != "world" &&
        (!body->explicitinertial || spec->compiler.inertiafromgeom == mjINERTIAFROMGEOM_TRUE) &&
        (std::isnan(geom->mass) ? geom->density : geom->mass) > 0) {
      diagnostics.AddAt(path.string(), "body " + Quoted(link),
                        "its mass comes from the mesh " + Quoted(*geom->meshname) +
                            ", which cannot be read; supply that, or give the body an <inertial> "
                            "and leave inertiafromgeom at auto");
    }
    mjs_delete(spec, element);
  }
  ABSL_RETURN_IF_ERROR(diagnostics.ToStatus());

  for (mjsElement* element : ElementsOf(spec, mjOBJ_MATERIAL)) {
    for (int role = 0; role < mjNTEXROLE; ++role)
      mjs_setInStringVec(mjs_asMaterial(element)->textures, role, "");
  }
  for (const mjtObj type : {mjOBJ_SKIN, mjOBJ_LIGHT, mjOBJ_TEXTURE}) {
    for (mjsElement* element : ElementsOf(spec, type)) mjs_delete(spec, element);
  }
  return std::vector(unreadable.begin(), unreadable.end());
}

bool ActsOn(const mjModel& model, int actuator, int joint) {
  const int type = model.actuator_trntype[actuator];
  return (type == mjTRN_JOINT || type == mjTRN_JOINTINPARENT) &&
         model.actuator_trnid[2 * actuator] == joint;
}

double TorqueLimitNm(const mjModel& m, int joint) {
  double limit_nm = m.jnt_actfrclimited[joint] ? m.jnt_actfrcrange[2 * joint + 1] : 0;
  for (int actuator = 0; actuator < m.nactuator; ++actuator) {
    if (!ActsOn(m, actuator, joint)) continue;
    // An actuator may have several controls and outputs, which are numbered apart from it.
    const int control = m.actuator_ctrladr[actuator];
    const bool motor = m.actuator_gaintype[actuator] == mjGAIN_FIXED &&
                       m.actuator_biastype[actuator] == mjBIAS_NONE &&
                       m.actuator_ctrllimited[control];
    double force = m.actuator_forcelimited[actuator] ? m.actuator_forcerange[2 * actuator + 1] : 0;
    if (motor) {
      const double asked =
          m.actuator_ctrlrange[2 * control + 1] * m.actuator_gainprm[mjNGAIN * actuator];
      force = force > 0 ? std::min(force, std::abs(asked)) : asked;
    }
    const double torque_nm = std::abs(force * m.actuator_gear[6 * m.actuator_outadr[actuator]]);
    if (torque_nm > 0 && (limit_nm == 0 || torque_nm < limit_nm)) limit_nm = torque_nm;
  }
  return limit_nm;
}

}  // namespace stride
