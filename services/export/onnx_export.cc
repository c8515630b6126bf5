#include "services/export/onnx_export.h"

#include <onnx/onnx_pb.h>

#include <charconv>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "common/base/numbers.h"
#include "common/task/diagnostics.h"
#include "common/task/schema.h"
#include "services/platform/build_id.h"

namespace stride {

namespace {

// Old enough for any runtime on a robot.
constexpr int kIrVersion = 7, kOperatorSet = 13;

void Declare(const std::string& name, int width, onnx::ValueInfoProto* value) {
  value->set_name(name);
  onnx::TypeProto::Tensor* type = value->mutable_type()->mutable_tensor_type();
  type->set_elem_type(onnx::TensorProto::FLOAT);
  type->mutable_shape()->add_dim()->set_dim_param("batch");
  type->mutable_shape()->add_dim()->set_dim_value(width);
}

// For each entry of the network's input, whether it is of an input with one of these names.
std::vector<float> EntriesOf(const v1::PolicyInterface& interface,
                             std::initializer_list<std::string_view> names) {
  std::vector<float> entries;
  for (int frame = 0; frame < interface.history(); ++frame) {
    for (const v1::PolicyInput& input : interface.inputs())
      entries.insert(entries.end(), input.scales_size(),
                     static_cast<float>(std::ranges::count(names, input.name())));
  }
  return entries;
}

void BuildGraph(const Policy& policy, onnx::GraphProto* graph) {
  const v1::Network& network = policy.description().network();
  const int inputs = policy.path().input_size();
  std::string current = "obs";
  // Repeats `values` until they fill the shape.
  const auto constant = [&](const std::string& name, std::span<const float> values,
                            const std::vector<int>& shape) {
    onnx::TensorProto* tensor = graph->add_initializer();
    tensor->set_name(name);
    tensor->set_data_type(onnx::TensorProto::FLOAT);
    int size = 1;
    for (const int extent : shape) {
      tensor->add_dims(extent);
      size *= extent;
    }
    for (int i = 0; i < size; ++i) tensor->add_float_data(values[i % values.size()]);
    return name;
  };
  const auto apply = [&](const std::string& operation, const std::vector<std::string>& operands) {
    onnx::NodeProto* node = graph->add_node();
    node->set_op_type(operation);
    node->add_input(current);
    for (const std::string& operand : operands) node->add_input(operand);
    current = absl::StrCat(operation, graph->node_size());
    node->add_output(current);
  };
  graph->set_name("policy");
  Declare("obs", inputs, graph->add_input());
  Declare("actions", policy.path().joints(), graph->add_output());
  // The graph stops the clock itself, so that a loop which lets it run gets the same actions.
  if (const std::vector<float> commands = EntriesOf(policy.interface(), {"command"});
      policy.interface().standing_clock() == v1::STANDING_CLOCK_ZERO &&
      std::ranges::max(commands) > 0) {
    const int frames = policy.interface().history();
    std::vector<float> others =
        EntriesOf(policy.interface(), {"gait_phase", "clock_sin", "clock_cos"});
    std::vector<float> gather(inputs * frames), spread(frames * inputs);
    for (int i = 0; i < inputs; ++i) {
      const int frame = i / policy.path().frame_size();
      gather[i * frames + frame] = commands[i];
      spread[frame * inputs + i] = 1;
      others[i] = 1 - others[i];
    }
    apply("Abs", {});
    apply("MatMul", {constant("commands_of_frames", gather, {inputs, frames})});
    apply("Sign", {});
    apply("MatMul", {constant("entries_of_frames", spread, {frames, inputs})});
    apply("Max", {constant("not_clock", others, {inputs})});
    apply("Mul", {"obs"});
    graph->mutable_node()->rbegin()->set_output(0, current = kOnnxStoppedClock);
  }
  apply("Sub", {constant("input_mean", View(network.input_mean()), {inputs})});
  apply("Mul", {constant("input_gain", View(network.input_gain()), {inputs})});
  for (int i = 0; const v1::Layer& layer : network.layers()) {
    const int outputs = layer.biases_size();
    if (i++ > 0) apply(network.relu() ? "Relu" : network.tanh_hidden() ? "Tanh" : "Elu", {});
    apply("Gemm", {constant(absl::StrCat("weights", i), View(layer.weights()),
                            {layer.weights_size() / outputs, outputs}),
                   constant(absl::StrCat("biases", i), View(layer.biases()), {outputs})});
  }
  if (network.tanh_output()) apply("Tanh", {});
  graph->mutable_node()->rbegin()->set_output(0, "actions");
}

void AppendText(std::string* out, std::string_view text) { out->append(text); }
void AppendText(std::string* out, double number) {
  std::array<char, 32> digits{};
  out->append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

void AddMetadata(const Policy& policy, onnx::ModelProto* model) {
  const auto add = [&]<typename Get = std::identity>(const char* key, const auto& items,
                                                     Get get = {}) {
    onnx::StringStringEntryProto* entry = model->add_metadata_props();
    entry->set_key(key);
    entry->set_value(absl::StrJoin(items, ",", [&](std::string* out, const auto& item) {
      AppendText(out, std::invoke(get, item));
    }));
  };
  using Joint = v1::PolicyJoint;
  const v1::PolicyInterface& interface = policy.interface();
  std::vector<double> scales;
  for (const v1::PolicyInput& input : interface.inputs()) {
    scales.insert(scales.end(), input.scales().begin(), input.scales().end());
  }
  add("joint_names", interface.joints(), &Joint::name);
  add("joint_stiffness", interface.joints(), &Joint::kp);
  add("joint_damping", interface.joints(), &Joint::kd);
  add("default_joint_pos", interface.joints(), &Joint::rest_rad);
  std::vector<double> action_scales;
  action_scales.reserve(policy.path().joints());
  for (int j = 0; j < interface.joints_size(); ++j)
    action_scales.push_back(policy.path().ActionScaleRad(j));
  if (std::ranges::min(action_scales) == std::ranges::max(action_scales)) action_scales.resize(1);
  add("action_scale", action_scales);
  add("observation_names", interface.inputs(), &v1::PolicyInput::name);
  add("observation_scales", scales);
  for (const v1::PolicyInput& input : interface.inputs()) {
    if (!input.expr().empty())
      add(absl::StrCat("expression.", input.name()).c_str(), std::array{input.expr()});
  }
  add("frozen_joint_names", interface.frozen_joints(), &Joint::name);
  add("frozen_joint_pos", interface.frozen_joints(), &Joint::rest_rad);
  add("frozen_joint_stiffness", interface.frozen_joints(), &Joint::kp);
  add("frozen_joint_damping", interface.frozen_joints(), &Joint::kd);
  add("history_length", std::array{interface.history()});
  add("action_clip", std::array{interface.action_clip()});
  add("control_dt", std::array{interface.control_dt_s()});
  add("gait_period", std::array{interface.period_base_s(), interface.period_span_s(),
                                interface.period_decay_m_s()});
  add("joint_torque_limit", interface.joints(), &Joint::torque_limit_nm);
  if (interface.clamp_targets()) {
    add("joint_target_min", interface.joints(), &Joint::min_rad);
    add("joint_target_max", interface.joints(), &Joint::max_rad);
  }
  if (const v1::Stance& stance = interface.stance(); interface.has_stance()) {
    add("stance", std::array{stance.forward_m(), stance.half_width_m(), stance.height_m()});
  }
  if (interface.has_reference()) {
    add("reference_speeds", interface.reference().speeds_m_s());
    add("reference_poses", interface.reference().poses());
  }
  if (interface.standing_clock() != v1::STANDING_CLOCK_UNSPECIFIED)
    add("standing_clock", std::array{YamlName(v1::StandingClock_descriptor()->FindValueByNumber(
                              interface.standing_clock()))});
  add("policy_sha256", std::array{policy.sha256()});
  // The graph may be changed, so the verdict and the self-test stay behind.
  v1::Policy rest = policy.description();
  rest.clear_verdict();
  rest.clear_self_test();
  rest.clear_network();
  *rest.mutable_network()->mutable_action_std() = policy.description().network().action_std();
  add(kOnnxPolicyKey, std::array{absl::Base64Escape(Serialize(rest))});
}

}  // namespace

absl::StatusOr<std::string> ToOnnx(const Policy& policy) {
  for (const auto* joints : {&policy.interface().joints(), &policy.interface().frozen_joints()}) {
    for (const v1::PolicyJoint& joint : *joints) {
      if (absl::StrContains(joint.name(), ','))
        return Invalid("the joint ", Quoted(joint.name()),
                       " has a comma, which separates names in ONNX metadata");
    }
  }
  onnx::ModelProto model;
  model.set_ir_version(kIrVersion);
  model.add_opset_import()->set_version(kOperatorSet);
  model.set_producer_name("stride");
  model.set_producer_version(kVersion);
  BuildGraph(policy, model.mutable_graph());
  AddMetadata(policy, &model);
  return model.SerializeAsString();
}

}  // namespace stride
