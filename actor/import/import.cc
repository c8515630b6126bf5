#include "actor/import/import.h"

#include "absl/strings/str_format.h"
#include "actor/import/mjcf_reader.h"
#include "actor/import/mjcf_writer.h"
#include "actor/import/robot_file.h"
#include "actor/import/source_comparison.h"
#include "actor/import/starter_task.h"
#include "actor/import/urdf_reader.h"
#include "actor/model/joints.h"
#include "actor/model/xml_file.h"
#include "common/task/yaml_writer.h"

namespace stride {

namespace {

// The first element that xacro should have replaced, or null.
const tinyxml2::XMLElement* FindXacro(const tinyxml2::XMLElement* element) {
  const std::string_view name = element->Name();
  if (name.starts_with("xacro:")) return element;
  if (name == "gazebo") return nullptr;
  for (const auto* attribute = element->FirstAttribute(); attribute != nullptr;
       attribute = attribute->Next()) {
    if (absl::StrContains(attribute->Value(), "${")) return element;
  }
  for (const auto* child = element->FirstChildElement(); child != nullptr;
       child = child->NextSiblingElement()) {
    if (const auto* found = FindXacro(child)) return found;
  }
  return nullptr;
}

absl::StatusOr<Description> ReadDescription(const Path& path) {
  ABSL_ASSIGN_OR_RETURN(const std::string text, ReadXmlText(path));
  tinyxml2::XMLDocument document;
  if (document.Parse(text.data(), text.size()) != tinyxml2::XML_SUCCESS ||
      document.RootElement() == nullptr) {
    return Invalid(path.string(), ":", std::max(1, document.ErrorLineNum()),
                   ": not well-formed XML (",
                   document.Error() ? document.ErrorName() : "no element, or a NUL byte", ")");
  }
  const tinyxml2::XMLElement* root = document.RootElement();
  if (const auto* left = FindXacro(root)) {
    return Invalid(path.string(), ":", left->GetLineNum(), ": <", left->Name(),
                   "> is still in xacro's terms. Expand the file first: xacro FILE > robot.urdf");
  }
  if (std::string_view(root->Name()) == "mujoco") return ReadMjcf(path);
  if (std::string_view(root->Name()) == "robot") return ReadUrdf(path, *root);
  return Invalid(path.string(), ":", root->GetLineNum(),
                 ": expected URDF's <robot> or MJCF's <mujoco>, but found ", Quoted(root->Name()));
}

template <typename Joint>
std::string DescribeJoint(const Joint& joint, std::string_view pose, double angle_rad) {
  const bool has_role = joint.role() != v1::JOINT_ROLE_OTHER,
             has_twin = joint.side() != v1::SIDE_MIDDLE && joint.has_mirror();
  return absl::StrFormat(
      "%s%s: %s %g rad, kp %g, kd %g%s", joint.name(),
      has_role ? " is the " + RoleName(joint.role()) : "", pose, angle_rad, joint.kp(), joint.kd(),
      has_twin ? absl::StrCat(", mirrored by ", joint.mirror_sign() < 0 ? "-" : "", joint.mirror())
               : "");
}

std::vector<std::string> Findings(const Anatomy& anatomy, const v1::Robot& robot) {
  const Sole& sole = anatomy.soles[0];
  std::vector<std::string> notes = {
      absl::StrFormat(
          "%s weighs %.2f kg, and its legs are %.2f m long; %d joints move and %d are held",
          robot.name(), anatomy.mass_kg, anatomy.leg_m, robot.joints_size(),
          robot.frozen_joints_size()),
      absl::StrFormat(
          "the feet are %s and %s (--feet), with %s", robot.left_foot(), robot.right_foot(),
          sole.IsPoint()
              ? absl::StrFormat("balls of radius %.3f m for soles", sole.radius_m)
              : absl::StrFormat("soles of %.3f by %.3f m", sole.size_m.x(), sole.size_m.y())),
      absl::StrCat("the IMU measures in the frame of ", anatomy.imu.name, " (--imu)",
                   robot.has_imu_site()
                       ? ", and the robot library turns its readings into the base's"
                       : "")};
  for (const v1::Joint& joint : robot.joints()) {
    if (joint.side() != v1::SIDE_RIGHT)
      notes.push_back(DescribeJoint(joint, "rest", joint.rest_rad()));
  }
  for (const v1::FrozenJoint& joint : robot.frozen_joints()) {
    if (joint.side() != v1::SIDE_RIGHT || !joint.has_mirror())
      notes.push_back(DescribeJoint(joint, "held at", joint.position_rad()));
  }
  std::ranges::copy(anatomy.body.notes, std::back_inserter(notes));
  return notes;
}

}  // namespace

absl::StatusOr<Importer> Importer::Read(const Path& model, const ImportChoices& choices) {
  ABSL_ASSIGN_OR_RETURN(Description description, ReadDescription(model));
  // These names say nothing of the robot.
  if (description.name.empty() || description.name == "MuJoCo Model" || description.name == "scene")
    description.name = model.stem();
  ABSL_ASSIGN_OR_RETURN(Anatomy anatomy, Analyze(std::move(description), choices, model.string()));
  Importer importer;
  importer.anatomy_ = std::make_shared<const Anatomy>(std::move(anatomy));
  importer.choices_ = choices;
  return importer;
}

absl::StatusOr<ImportedRobot> Importer::Propose(const ImportTuning& tuning) const {
  Anatomy anatomy = *anatomy_;
  ABSL_ASSIGN_OR_RETURN(const ProposedRobot proposed, ProposeRobot(choices_, tuning, &anatomy));
  const v1::Robot& robot = proposed.robot;
  ImportedRobot imported{WriteMjcf(anatomy, robot),           ToYaml(robot),
                         StarterTask(anatomy, robot, tuning), Findings(anatomy, robot),
                         GaitPeriodS(anatomy, tuning),        proposed.has_guessed_gains};
  ABSL_ASSIGN_OR_RETURN(imported.notes.emplace_back(), CompareWithSource(anatomy, imported.mjcf));
  return imported;
}

}  // namespace stride
