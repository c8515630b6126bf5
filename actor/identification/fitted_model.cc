#include "actor/identification/fitted_model.h"

#include <tinyxml2.h>

#include "absl/strings/str_format.h"
#include "actor/physics/batched/support.h"

namespace stride {

namespace {

void SetMotors(const RobotModel& robot, const MotorModel& motors, tinyxml2::XMLElement* element) {
  for (int j = 0; const JointSpec& joint : robot.joints) {
    const MotorModel::Joint& values = motors.joints[j++];
    if (element->Name() != std::string_view("joint") ||
        !element->Attribute("name", joint.name.c_str()))
      continue;
    for (const auto& [key, quantity] : {std::pair{"armature", MotorModel::kRotorInertia},
                                        {"damping", MotorModel::kDamping},
                                        {"frictionloss", MotorModel::kFriction}})
      element->SetAttribute(key, absl::StrFormat("%.4g", values[quantity]).c_str());
  }
  for (auto* child = element->FirstChildElement(); child != nullptr;
       child = child->NextSiblingElement())
    SetMotors(robot, motors, child);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const RobotModel>> HangingRobot(v1::TaskBundle bundle,
                                                               Diagnostics* diagnostics) {
  bundle.clear_task();
  v1::Physics physics;
  physics.set_collisions(v1::COLLISIONS_SOLES);
  ABSL_ASSIGN_OR_RETURN(const auto robot, RobotModel::Build(bundle, physics, {}, diagnostics));
  if (const std::string why = WhyNotBatched(*robot); !why.empty())
    return Invalid("the batched engine cannot simulate this robot: ", why);
  return robot;
}

absl::StatusOr<std::string> WithMotors(const std::string& mjcf, const RobotModel& robot,
                                       const MotorModel& motors) {
  tinyxml2::XMLDocument document;
  if (document.Parse(mjcf.data(), mjcf.size()) != tinyxml2::XML_SUCCESS)
    return Invalid(document.ErrorStr());
  SetMotors(robot, motors, document.RootElement());
  tinyxml2::XMLPrinter printer;
  document.Print(&printer);
  return printer.CStr();
}

}  // namespace stride
