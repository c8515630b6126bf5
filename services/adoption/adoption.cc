#include "services/adoption/adoption.h"

#include "absl/strings/escaping.h"
#include "actor/env/compiled_task.h"
#include "common/base/numbers.h"
#include "common/base/sealed_file.h"
#include "common/task/task.h"
#include "common/task/task_checks.h"
#include "common/task/task_loader.h"
#include "common/task/yaml_reader.h"
#include "services/adoption/input_columns.h"
#include "services/export/onnx_export.h"
#include "services/platform/build_id.h"
#include "services/platform/process.h"
#include "stride/v1/adoption.pb.h"
#include "yaml-cpp/yaml.h"

namespace stride {

namespace {

// The rewards and the randomisation that an adopted policy carries, for training it further.
constexpr char kBaseTask[] = "fine-tune";
constexpr float kActionStd = 0.2F;

// For a network that takes a path's history as it is.
v1::Network AsItIs(const OnnxNetwork& source, const ControlPath& path) {
  std::vector<InputColumn> columns;
  columns.reserve(path.input_size());
  for (int k = 0; k < path.input_size(); ++k)
    columns.push_back({k / path.frame_size(), k % path.frame_size()});
  return Rewire(source, columns, path.frame_size(), path.interface().history());
}

void DescribeNetwork(const OnnxNetwork& source, v1::Networks* networks) {
  networks->clear_actor();
  for (const OnnxLayer& layer : std::span(source.layers).first(source.layers.size() - 1))
    networks->add_actor(layer.biases.size());
  const auto [hidden, output] = source.activations;
  networks->set_activation(hidden == Activation::kRelu   ? v1::HIDDEN_UNIT_RELU
                           : hidden == Activation::kTanh ? v1::HIDDEN_UNIT_TANH
                                                         : v1::HIDDEN_UNIT_ELU);
  networks->set_tanh_output(output == Activation::kTanh);
}

// `claimed` is the task that it is known to have been trained on.
absl::StatusOr<std::shared_ptr<const Policy>> Adopted(const OnnxNetwork& source,
                                                      v1::Network network,
                                                      const CompiledTask& compiled,
                                                      const v1::Task& claimed) {
  v1::Policy policy;
  *policy.mutable_interface() = compiled.shape.interface();
  std::ranges::fill(Sized(network.mutable_action_std(), compiled.path.joints()), kActionStd);
  *policy.mutable_network() = std::move(network);
  *policy.mutable_trained() = TrainedRangesOf(claimed);
  policy.set_task_bundle(Serialize(compiled.bundle));
  policy.mutable_origin()->set_task(compiled.bundle.name());
  policy.mutable_origin()->set_adopted_from(source.sha256);
  policy.mutable_origin()->set_stride_version(kBuildId);
  return Policy::Create(std::move(policy));
}

absl::StatusOr<std::shared_ptr<const Policy>> AdoptOwn(const OnnxNetwork& source) {
  v1::Policy policy;
  std::string bytes;
  const auto entry = source.metadata.find(kOnnxPolicyKey);
  if (entry == source.metadata.end()) {
    return Invalid(source.metadata.contains("policy_sha256")
                       ? "Stride 0.1.0 did not export the robot with a network. Export it again, "
                         "or describe it with --describe"
                       : "it is not from Stride, so it needs --describe FILE.yaml or --task TASK");
  }
  if (!absl::Base64Unescape(entry->second, &bytes) || !policy.ParseFromString(bytes))
    return Invalid("its metadata is damaged");
  ABSL_ASSIGN_OR_RETURN(const ControlPath path, ControlPath::Create(policy.interface()));
  if (std::cmp_not_equal(path.input_size(), source.layers[0].inputs()))
    return Invalid("its graph does not fit its metadata");
  policy.mutable_network()->MergeFrom(AsItIs(source, path));
  if (source.output_clip)
    policy.mutable_interface()->set_action_clip(
        std::min(*source.output_clip, path.interface().action_clip()));
  return Policy::Create(std::move(policy));
}

// Makes the task that a description stands for.
class Describer {
 public:
  explicit Describer(const OnnxNetwork& source) : source_(source) {}

  absl::StatusOr<std::shared_ptr<const Policy>> Adopt(const Path& path, const std::string& name) {
    ABSL_ASSIGN_OR_RETURN(const YAML::Node document, LoadYaml(path));
    MergeYaml(document, path, "", false, &given_, &diagnostics_);
    if (diagnostics_.empty()) Complete(&given_, "", &diagnostics_);
    ABSL_RETURN_IF_ERROR(diagnostics_.ToStatus());
    Diagnostics shipped;
    ABSL_ASSIGN_OR_RETURN(bundle_, LoadTask(ConfigsPath(), kBaseTask, {}, &shipped));
    ABSL_RETURN_IF_ERROR(
        LoadRobot(ConfigsPath(), given_.robot(), path.parent_path(), &bundle_, &diagnostics_));
    bundle_.set_name(AsUtf8(name));
    SetJoints();
    SetInputs();
    SetCommands();
    ABSL_RETURN_IF_ERROR(diagnostics_.ToStatus());
    SetNetwork();
    CheckTask(bundle_, &diagnostics_);
    ABSL_RETURN_IF_ERROR(diagnostics_.ToStatus());
    ABSL_ASSIGN_OR_RETURN(const auto compiled, CompiledTask::Create(bundle_, diagnostics_));
    // Nothing is known of the delays that it was trained with.
    v1::Task claimed = compiled->bundle.task();
    claimed.clear_randomization();
    return Adopted(source_, Rewire(source_, columns_, frame_size_, given_.history()), *compiled,
                   claimed);
  }

 private:
  // Entries of one listed input, as columns of a frame.
  using Term = std::vector<InputColumn>;

  v1::Task& task() { return *bundle_.mutable_task(); }

  void SetJoints() {
    const int count = given_.joints_size();
    for (const auto& [key, values] : {std::pair{"pose_rad", &given_.pose_rad()},
                                      {"action_scale_rad", &given_.action_scale_rad()},
                                      {"kp", &given_.kp()},
                                      {"kd", &given_.kd()}}) {
      if (values->size() != 1 && values->size() != count)
        diagnostics_.Add(key, "has ", values->size(),
                         " numbers, but needs one, or one for each of the ", count, " joints");
    }
    if (!diagnostics_.empty()) return;
    v1::Control* control = task().mutable_control();
    control->set_rate_hz(given_.rate_hz());
    control->set_action_scale_rad(given_.action_scale_rad(0));
    control->set_action_clip(
        std::min(given_.action_clip(), source_.output_clip.value_or(INFINITY)));
    control->set_clamp_targets(given_.clamp_targets());
    control->set_implicit_damping(given_.implicit_damping());
    task().mutable_physics()->set_rate_hz(given_.rate_hz() *
                                          std::ceil(task().physics().rate_hz() / given_.rate_hz()));
    const std::vector<JointSpec> known = ListJoints(bundle_, &diagnostics_);
    for (int j = 0; j < count; ++j) {
      const std::string& name = given_.joints(j);
      const auto of = [&](const auto& values) { return values[values.size() == 1 ? 0 : j]; };
      const auto found = std::ranges::find(known, name, &JointSpec::name);
      if (found == known.end() || std::ranges::count(given_.joints(), name) > 1) {
        diagnostics_.Add(Child("joints", j), found == known.end()
                                                 ? Unknown("joint", name, NamesOf(known))
                                                 : Quoted(name) + " is repeated");
        continue;
      }
      diagnostics_.SetPlace(found->pose_key, diagnostics_.PlaceOf(Child("pose_rad", j)));
      const auto set_gains = [&](auto& joint) {
        if (joint.name() != name) return false;
        joint.set_kp(of(given_.kp()));
        joint.set_kd(of(given_.kd()));
        return true;
      };
      for (v1::Joint& joint : *bundle_.mutable_robot()->mutable_joints()) {
        if (set_gains(joint)) joint.set_rest_rad(of(given_.pose_rad()));
      }
      for (v1::FrozenJoint& joint : *bundle_.mutable_robot()->mutable_frozen_joints()) {
        if (set_gains(joint)) joint.set_position_rad(of(given_.pose_rad()));
      }
      if (of(given_.action_scale_rad()) != control->action_scale_rad())
        (*control->mutable_action_scales_rad())[name] = of(given_.action_scale_rad());
    }
    *control->mutable_joints() = given_.joints();
    diagnostics_.SetPlace("control", diagnostics_.PlaceOf("joints"));
  }

  // The policy takes each kind of input once and whole, at the largest scale that it is listed
  // with.
  void SetInputs() {
    v1::Observation* observation = task().mutable_observation();
    const auto usual = std::exchange(*observation->mutable_actor(), {});
    std::map<std::string, std::pair<int, double>> starts_and_scales;
    std::vector<Term> terms;
    for (int i = 0; const v1::DescribedInput& input : given_.inputs()) {
      const std::string key = Child("inputs", i++);
      const InputKind* kind = FindByName(InputKinds(), input.name());
      if (kind == nullptr || kind->mimics || input.name().starts_with("footstep")) {
        std::vector<std::string> names = NamesOf(InputKinds());
        std::erase_if(names, [](const std::string& each) {
          return FindByName(InputKinds(), each)->mimics || each.starts_with("footstep");
        });
        diagnostics_.Add(key, Unknown("input", input.name(), names));
        continue;
      }
      const int size = kind->layout.Size(given_.joints_size());
      if (!starts_and_scales.contains(input.name())) {
        v1::Input* own = observation->add_actor();
        const auto noisy = std::ranges::find(usual, input.name(), &v1::Input::name);
        if (noisy != usual.end()) own->set_noise(noisy->noise());
        own->set_name(input.name());
        own->add_scale(LargestScale(input.name()));
        starts_and_scales[input.name()] = {std::exchange(frame_size_, frame_size_ + size),
                                           own->scale(0)};
      }
      const auto [start, scale] = starts_and_scales[input.name()];
      std::vector<int> entries(input.entries().begin(), input.entries().end());
      if (entries.empty())
        std::generate_n(std::back_inserter(entries), size, [&] { return entries.size(); });
      if (std::ranges::max(entries) >= size)
        diagnostics_.Add(key + ".entries", input.name(), " has the entries 0 to ", size - 1);
      if (input.scale_size() > 1 && std::cmp_not_equal(input.scale_size(), entries.size())) {
        diagnostics_.Add(key + ".scale", "needs one number, or ", entries.size());
        continue;
      }
      Term& term = terms.emplace_back();
      for (int k = 0; const int entry : entries)
        term.push_back(
            {0, start + entry,
             (input.scale().empty() ? 1 : input.scale(input.scale_size() == 1 ? 0 : k++)) / scale});
    }
    SetClock(starts_and_scales.contains("gait_phase") || starts_and_scales.contains("clock_sin") ||
             starts_and_scales.contains("clock_cos"));
    LayOut(terms);
  }

  double LargestScale(const std::string& name) const {
    double largest = 1e-6;
    for (const v1::DescribedInput& input : given_.inputs()) {
      if (input.name() != name) continue;
      if (input.scale().empty()) largest = std::max(largest, 1.0);
      for (const double scale : input.scale()) largest = std::max(largest, std::abs(scale));
    }
    return largest;
  }

  void SetClock(bool is_input) {
    const v1::DescribedClock& clock = given_.clock();
    if (is_input != clock.has_period_s())
      diagnostics_.Add("clock", is_input ? "a clock among the inputs needs period_s"
                                         : "no input reads the clock");
    if (clock.has_period_s()) task().mutable_gait()->set_period_base_s(clock.period_s());
    task().mutable_gait()->set_period_span_s(0);
    if (clock.has_standing()) task().mutable_gait()->set_standing_clock(clock.standing());
  }

  void LayOut(std::vector<Term> terms) {
    const int history = given_.history();
    task().mutable_observation()->set_history(history);
    if (history > 1 && !given_.has_history_order())
      diagnostics_.Add("history", "needs a history_order: by_frame or by_term");
    // A whole frame is then one term.
    for (; given_.history_order() != v1::HISTORY_ORDER_BY_TERM && terms.size() > 1;
         terms.erase(terms.begin() + 1))
      terms[0].insert(terms[0].end(), terms[1].begin(), terms[1].end());
    for (const Term& term : terms) {
      for (int frame = 0; frame < history; ++frame) {
        for (const InputColumn& column : term)
          columns_.push_back(
              {given_.newest_first() ? history - 1 - frame : frame, column.entry, column.factor});
      }
    }
  }

  void SetCommands() {
    const v1::DescribedCommands& given = given_.commands();
    v1::Commands* commands = task().mutable_commands();
    *commands->mutable_vx_m_s() = given.vx_m_s();
    *commands->mutable_vy_m_s() = given.vy_m_s();
    *commands->mutable_yaw_rate_rad_s() = given.yaw_rate_rad_s();
    commands->set_deadband_m_s(given.deadband_m_s());
    if (given.has_stands() ? !given.stands() : given.vx_m_s().min() > 0)
      commands->set_stand_probability(0);
  }

  void SetNetwork() {
    if (columns_.size() != source_.layers[0].inputs()) {
      diagnostics_.Add("inputs", "with a history of ", given_.history(), " they make ",
                       columns_.size(), " numbers, but the network takes ",
                       source_.layers[0].inputs());
    }
    if (const size_t outputs = source_.layers.back().biases.size();
        std::cmp_not_equal(outputs, given_.joints_size()))
      diagnostics_.Add("joints", "there are ", given_.joints_size(), ", but the network gives ",
                       outputs, " actions");
    DescribeNetwork(source_, task().mutable_networks());
  }

  const OnnxNetwork& source_;
  v1::Adoption given_;
  Diagnostics diagnostics_;
  v1::TaskBundle bundle_;
  std::vector<InputColumn> columns_;
  int frame_size_ = 0;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const Policy>> AdoptForTask(const Path& onnx,
                                                           const CompiledTask& trained_on) {
  ABSL_ASSIGN_OR_RETURN(const OnnxNetwork source, ReadOnnx(onnx));
  const ControlPath& path = trained_on.path;
  const size_t inputs = source.layers[0].inputs(), outputs = source.layers.back().biases.size();
  if (std::cmp_not_equal(inputs, path.input_size()) || std::cmp_not_equal(outputs, path.joints())) {
    return Invalid(onnx.string(), ": it takes ", inputs, " numbers and gives ", outputs,
                   ", but the task's policy takes ", path.input_size(), " and gives ",
                   path.joints());
  }
  v1::TaskBundle bundle = trained_on.bundle;
  v1::Task& task = *bundle.mutable_task();
  DescribeNetwork(source, task.mutable_networks());
  task.mutable_control()->set_action_clip(
      std::min(task.control().action_clip(), source.output_clip.value_or(INFINITY)));
  // Its weights are not tied.
  if (task.ppo().mirror() == v1::MIRROR_TIED) task.mutable_ppo()->set_mirror(v1::MIRROR_AUGMENT);
  ABSL_ASSIGN_OR_RETURN(const auto compiled, CompiledTask::Create(bundle));
  return Adopted(source, AsItIs(source, path), *compiled, task);
}

absl::StatusOr<std::shared_ptr<const Policy>> Adopt(const Path& onnx, const Path& description) {
  ABSL_ASSIGN_OR_RETURN(const OnnxNetwork source, ReadOnnx(onnx, /*own=*/description.empty()));
  if (!description.empty()) return Describer(source).Adopt(description, description.stem());
  auto policy = AdoptOwn(source);
  ABSL_RETURN_IF_ERROR(At(onnx.string(), policy.status()));
  return policy;
}

}  // namespace stride
