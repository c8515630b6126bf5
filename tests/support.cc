#include "tests/support.h"

#include <fstream>

#include "common/config/task_loader.h"
#include "common/numbers.h"
#include "common/random.h"
#include "common/task.h"

namespace stride {

absl::StatusOr<std::shared_ptr<const Problem>> TryTask(const std::string& task,
                                                       const std::vector<std::string>& settings) {
  Problems problems;
  ABSL_ASSIGN_OR_RETURN(const v1::TaskBundle bundle,
                        LoadTask(Configs(), task, settings, &problems));
  return Problem::Create(bundle, problems);
}

std::shared_ptr<const Problem> Task(const std::string& task,
                                    const std::vector<std::string>& settings) {
  return TryTask(task, settings).value();
}

v1::Network RandomWeights(const Problem& problem, double size, uint64_t seed) {
  constexpr int kHidden = 20;
  const ControlPath& path = problem.path;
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

std::shared_ptr<const Policy> RandomPolicy(const Problem& problem, uint64_t seed) {
  v1::Policy policy;
  *policy.mutable_interface() = problem.shape.interface();
  *policy.mutable_network() = RandomWeights(problem, 0.1, seed);
  *policy.mutable_trained() = TrainedRangesOf(problem.bundle.task());
  policy.set_task_bundle(Serialize(problem.bundle));
  return Policy::Create(policy).value();
}

Path TemporaryFolder::Write(const std::string& name, std::string_view contents) const {
  std::ofstream(path() / name, std::ios::binary) << contents;
  return path() / name;
}

}  // namespace stride
