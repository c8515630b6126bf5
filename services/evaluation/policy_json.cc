#include "services/evaluation/policy_json.h"

#include "common/base/sealed_file.h"

namespace stride {

namespace {

Json JointsJson(const ControlPath& path, bool driven) {
  Json joints = Json::object();
  for (int j = 0; const v1::PolicyJoint& joint :
                  driven ? path.interface().joints() : path.interface().frozen_joints()) {
    Json& entry = joints[joint.name()] = {
        {"rest_rad", joint.rest_rad()}, {"kp", joint.kp()}, {"kd", joint.kd()}};
    if (driven) entry["action_scale_rad"] = path.ActionScaleRad(j++);
  }
  return joints;
}

Json TrainedJson(const v1::TrainedRanges& trained, bool footsteps) {
  const v1::Command &min = trained.min_command(), &max = trained.max_command();
  Json json = footsteps ? ToJson(trained.steps())
                        : Json{{"vx_m_s", {min.vx_m_s(), max.vx_m_s()}},
                               {"vy_m_s", {min.vy_m_s(), max.vy_m_s()}},
                               {"yaw_rate_rad_s", {min.yaw_rate_rad_s(), max.yaw_rate_rad_s()}},
                               {"deadband_m_s", trained.deadband_m_s()}};
  json.update(
      {{"stands", trained.stands()},
       {"actuation_delay_ms", {trained.min_actuation_delay_ms(), trained.max_actuation_delay_ms()}},
       {"sensor_delay_ms", {trained.min_sensor_delay_ms(), trained.max_sensor_delay_ms()}}});
  return json;
}

}  // namespace

Json PolicyJson(const Policy& policy) {
  const v1::Policy& description = policy.description();
  const v1::PolicyInterface& interface = policy.interface();
  std::vector<std::string> inputs;
  for (const v1::PolicyInput& input : interface.inputs()) inputs.push_back(input.name());
  std::vector<int> widths{policy.path().input_size()};
  for (const v1::Layer& layer : description.network().layers())
    widths.push_back(layer.biases_size());
  return {{"robot", interface.robot()},
          {"verdict", description.has_verdict() ? ToJson(description.verdict()) : Json()},
          {"trained", TrainedJson(description.trained(), interface.has_stance())},
          {"origin", ToJson(description.origin())},
          {"rate_hz", 1 / interface.control_dt_s()},
          {"inputs", inputs},
          {"history", interface.history()},
          {"layer_widths", widths},
          {"joints", JointsJson(policy.path(), true)},
          {"imu", interface.has_imu() ? ToJson(interface.imu()) : Json()},
          {"held_joints", JointsJson(policy.path(), false)},
          {"policy_sha256", policy.sha256()},
          {"format_version", FormatVersionOf(policy.bytes())}};
}

}  // namespace stride
