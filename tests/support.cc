#include "tests/support.h"

#include <fstream>

#include "common/base/numbers.h"
#include "common/base/random.h"
#include "common/task/task.h"
#include "common/task/task_loader.h"

namespace stride {

absl::StatusOr<std::shared_ptr<const CompiledTask>> TryTask(
    const std::string& task, const std::vector<std::string>& settings) {
  Diagnostics diagnostics;
  ABSL_ASSIGN_OR_RETURN(const v1::TaskBundle bundle,
                        LoadTask(Configs(), task, settings, &diagnostics));
  return CompiledTask::Create(bundle, diagnostics);
}

std::shared_ptr<const CompiledTask> Task(const std::string& task,
                                         const std::vector<std::string>& settings) {
  return TryTask(task, settings).value();
}

v1::Network RandomWeights(const CompiledTask& compiled, double size, uint64_t seed) {
  constexpr int kHidden = 20;
  const ControlPath& path = compiled.path;
  Random random(seed);
  const auto fill = [&](auto* field, int count, double centre, double half_width) {
    for (float& value : Sized(field, count)) value = centre + random.Within(half_width);
  };
  v1::Network network;
  fill(network.mutable_input_mean(), path.frame_size(), 0, 0.1);
  fill(network.mutable_input_gain(), path.frame_size(), 1, 0.5);
  fill(network.mutable_action_std(), path.joints(), 0.4, 0.1);
  for (const auto& [in, out] : {std::pair{path.input_size(), kHidden}, {kHidden, path.joints()}}) {
    v1::Layer* layer = network.add_layers();
    fill(layer->mutable_weights(), in * out, 0, size);
    fill(layer->mutable_biases(), out, 0, size);
  }
  return network;
}

std::shared_ptr<const Policy> RandomPolicy(const CompiledTask& compiled, uint64_t seed) {
  v1::Policy policy;
  *policy.mutable_interface() = compiled.shape.interface();
  *policy.mutable_network() = RandomWeights(compiled, 0.1, seed);
  *policy.mutable_trained() = TrainedRangesOf(compiled.bundle.task());
  policy.set_task_bundle(Serialize(compiled.bundle));
  return Policy::Create(policy).value();
}

Path TemporaryFolder::Write(const std::string& name, std::string_view contents) const {
  std::ofstream(path() / name, std::ios::binary) << contents;
  return path() / name;
}

}  // namespace stride
