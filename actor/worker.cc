#include "actor/worker.h"

#include "common/base/numbers.h"
#include "common/base/sealed_file.h"
#include "common/clock.h"

namespace stride {

absl::StatusOr<Network> NetworkFor(const CompiledTask& compiled, const v1::Network& weights) {
  const ControlPath& path = compiled.path;
  return Network::Create(weights, path.frame_size(), path.interface().history(), path.joints());
}

void Worker::Do(const v1::WorkItem& item, const Network& network, v1::WorkResult* result) {
  const double start_s = ThreadCpuSeconds();
  result->set_id(item.id());
  result->set_weights_version(item.weights_version());
  result->clear_cost();
  if (const absl::Status status = Try(item, network, result); !status.ok()) {
    result->set_error(status.message());
  }
  result->mutable_cost()->set_cpu_s(ThreadCpuSeconds() - start_s);
}

absl::Status Worker::Try(const v1::WorkItem& item, const Network& network, v1::WorkResult* result) {
  try {
    if (item.has_rollout()) {
      return rollout_.Run(item.rollout(), network, result->mutable_segment(),
                          result->mutable_cost());
    }
    ABSL_ASSIGN_OR_RETURN(*result->mutable_test(), test_.Run(item.test(), network));
    return absl::OkStatus();
  } catch (const MujocoError& error) {
    return absl::InternalError(absl::StrCat("MuJoCo: ", error.what()));
  }
}

absl::StatusOr<v1::Segment> ProbeSegment(const std::shared_ptr<const CompiledTask>& compiled) {
  constexpr int kHidden = 32, kEnvironments = 4;
  const ControlPath& path = compiled->path;
  Random random(0, Stream::kWeights, 0);
  const auto fill = [&](auto* field, int size, double min, double max) {
    for (float& value : Sized(field, size)) value = static_cast<float>(random.Uniform(min, max));
  };
  v1::Network weights;
  fill(weights.mutable_input_mean(), path.frame_size(), -0.1, 0.1);
  fill(weights.mutable_input_gain(), path.frame_size(), 0.5, 1);
  fill(weights.mutable_action_std(), path.joints(), 0.2, 0.5);
  for (const auto& [inputs, outputs] :
       {std::pair{path.input_size(), kHidden}, {kHidden, path.joints()}}) {
    v1::Layer* layer = weights.add_layers();
    fill(layer->mutable_weights(), inputs * outputs, -0.1, 0.1);
    fill(layer->mutable_biases(), outputs, -0.1, 0.1);
  }
  ABSL_ASSIGN_OR_RETURN(const Network network, NetworkFor(*compiled, weights));
  v1::WorkItem item;
  for (int i = 0; i < kEnvironments; ++i) item.mutable_rollout()->add_states();
  v1::WorkResult result;
  Worker(compiled).Do(item, network, &result);
  if (result.has_error()) return absl::InternalError(result.error());
  return result.segment();
}

absl::StatusOr<std::string> ProbeSha256(const std::shared_ptr<const CompiledTask>& compiled) {
  ABSL_ASSIGN_OR_RETURN(const v1::Segment segment, ProbeSegment(compiled));
  return Sha256(Serialize(segment));
}

}  // namespace stride
