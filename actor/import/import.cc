#include "actor/import/import.h"

#include "absl/strings/str_format.h"
#include "actor/import/crouch.h"
#include "actor/import/mjcf_reader.h"
#include "actor/import/mjcf_writer.h"
#include "actor/import/robot_file.h"
#include "actor/import/urdf_reader.h"
#include "actor/model/joints.h"
#include "common/task/yaml_writer.h"

namespace stride {

namespace {

absl::StatusOr<Description> ReadDescription(const Path& path) {
  ABSL_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, 32 << 20));
  tinyxml2::XMLDocument document;
  if (document.Parse(text.data(), text.size()) != tinyxml2::XML_SUCCESS ||
      document.RootElement() == nullptr) {
    return Invalid(path.string(), ":", std::max(1, document.ErrorLineNum()),
                   ": not well-formed XML in UTF-8 (",
                   document.Error() ? document.ErrorName() : "no element, or a NUL byte", ")");
  }
  const tinyxml2::XMLElement* root = document.RootElement();
  for (const auto* child = root->FirstChildElement(); child != nullptr;
       child = child->NextSiblingElement()) {
    if (std::string_view(child->Name()).starts_with("xacro:")) {
      return Invalid(path.string(), ":", child->GetLineNum(),
                     ": this is a xacro file. Expand it first: xacro FILE > robot.urdf");
    }
  }
  if (std::string_view(root->Name()) == "mujoco") return ReadMjcf(path);
  if (std::string_view(root->Name()) == "robot") return ReadUrdf(path, *root);
  return Invalid(path.string(), ":", root->GetLineNum(),
                 ": expected URDF's <robot> or MJCF's <mujoco>, but found ", Quoted(root->Name()));
}

std::string StarterTask(const Anatomy& anatomy) {
  const double size = anatomy.leg_m / kTunedLegM;
  return absl::StrFormat(
      R"(# The quick recipe, scaled to this robot. `stride check` tests any change in a second.
extend: x2-walk
robot: robot.yaml

physics: {welded_joints: []} # Name light joints here, such as [wrists], to train faster.
gait: {period_base_s: %.2f}
reward:
  terms:
    base_height: {target: 0} # The rest pose's.
    feet_arc: {target: %.3f, std: %.3f}
    feet_crossing: {target: %.3f}
randomization:
  trunk_added_mass_kg: [%.2g, %.2g]
)",
      0.52 * std::sqrt(size), std::max(0.045, 0.06 * size), std::max(0.03, 0.04 * size),
      1.3 * anatomy.soles_m[0].center().y(), -2 * anatomy.mass_kg / kTunedMassKg,
      2 * anatomy.mass_kg / kTunedMassKg);
}

}  // namespace

absl::StatusOr<ImportedRobot> ImportRobot(const Path& model, std::span<const std::string> keep) {
  ABSL_ASSIGN_OR_RETURN(Description description, ReadDescription(model));
  absl::StatusOr<Anatomy> anatomy = Analyze(std::move(description), keep);
  ABSL_RETURN_IF_ERROR(At(model.string(), anatomy.status()));
  Crouch(&*anatomy);
  const v1::Robot robot = DescribeRobot(&*anatomy);
  const Vector3d sole_m = anatomy->soles_m[0].sizes();
  std::vector<std::string> notes = {
      absl::StrFormat(
          "%s weighs %.2f kg, and its legs are %.2f m long; %d joints move and %d are held",
          robot.name(), anatomy->mass_kg, anatomy->leg_m, robot.joints_size(),
          robot.frozen_joints_size()),
      absl::StrFormat("the base, where the IMU must be, is %s; the feet are %s and %s, with soles "
                      "of %.3f by %.3f m",
                      robot.imu_link(), robot.left_foot(), robot.right_foot(), sole_m.x(),
                      sole_m.y())};
  for (const v1::Joint& joint : robot.joints()) {
    if (joint.side() == v1::SIDE_RIGHT) continue;
    notes.push_back(absl::StrFormat("%s is the %s: rest %g rad, kp %g, kd %g, mirrored by %s%s",
                                    joint.name(), RoleName(joint.role()), joint.rest_rad(),
                                    joint.kp(), joint.kd(), joint.mirror_sign() < 0 ? "-" : "",
                                    joint.mirror()));
  }
  if (anatomy->body.unreadable_meshes > 0) {
    notes.push_back(absl::StrCat("went on without ", anatomy->body.unreadable_meshes,
                                 " meshes that are missing or cannot be read"));
  }
  std::ranges::copy(anatomy->body.notes, std::back_inserter(notes));
  return ImportedRobot{WriteMjcf(*anatomy), ToYaml(robot), StarterTask(*anatomy), std::move(notes)};
}

}  // namespace stride
