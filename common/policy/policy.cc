#include "common/policy/policy.h"

#include <algorithm>
#include <utility>

#include "common/base/numbers.h"
#include "common/base/random.h"
#include "common/policy/recorded_step.h"
#include "common/policy/trained_ranges.h"

namespace stride {
namespace {

constexpr int kSelfTestSteps = 8;
// CPUs with and without fused multiply-add round differently.
constexpr double kSelfTestToleranceRad = 1e-4;

// Every entry differs from every other, so that any mix-up changes the targets.
SensorFrame MadeUpSensors(const ControlPath& path, Random& random) {
  const v1::PolicyInterface& interface = path.interface();
  const auto vector = [&] { return Vector3{random.Within(1), random.Within(1), random.Within(1)}; };
  SensorFrame sensors;
  sensors.world_from_base =
      Quaternion{1, random.Within(0.1), random.Within(0.1), random.Within(1)}.Normalized();
  sensors.angular_velocity_base_rad_s = vector();
  sensors.linear_velocity_base_m_s = vector();
  if (interface.has_stance()) sensors.position_world_m = vector();
  if (path.Needs(Estimate::kBodyPoints)) sensors.body_points = {vector(), {vector(), vector()}};
  for (int j = 0; j < interface.joints_size(); ++j) {
    sensors.joint_positions_rad[j] = interface.joints(j).rest_rad() + random.Within(0.1);
    sensors.joint_velocities_rad_s[j] = random.Within(1);
  }
  return sensors;
}

Command MadeUpCommand(const SensorFrame& sensors, Random& random) {
  Command command{random.Uniform(0.1, 0.5), random.Within(0.05), random.Within(0.1)};
  if (!sensors.position_world_m) return command;
  for (Footstep& step : command.footsteps) {
    step = {Plus(*sensors.position_world_m, {random.Within(0.3), random.Within(0.2), -0.8}),
            random.Within(1), true};
  }
  return command;
}

absl::Status RunSelfTest(const Policy& policy) {
  const auto& steps = policy.description().self_test();
  if (steps.empty() || steps.size() > 100) return Invalid("the self-test needs 1 to 100 steps");
  PolicyRunner runner = policy.Runner();
  for (const v1::RecordedStep& step : steps) {
    ABSL_ASSIGN_OR_RETURN(const double difference_rad,
                          ReplayDifferenceRad(step, policy.path().joints(), &runner));
    if (difference_rad > kSelfTestToleranceRad) {
      return absl::DataLossError(absl::StrCat("the policy fails its self-test: a target is ",
                                              difference_rad, " rad from the recorded one"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

Policy::Policy(v1::Policy description, ControlPath path, Network network)
    : description_(std::move(description)), path_(std::move(path)), network_(std::move(network)) {}

absl::StatusOr<std::unique_ptr<Policy>> Policy::Check(v1::Policy description) {
  ABSL_RETURN_IF_ERROR(CheckRanges(description.trained()));
  ABSL_ASSIGN_OR_RETURN(ControlPath path, ControlPath::Create(description.interface()));
  ABSL_ASSIGN_OR_RETURN(Network network,
                        Network::Create(description.network(), path.frame_size(),
                                        path.interface().history(), path.joints()));
  return std::unique_ptr<Policy>(
      new Policy(std::move(description), std::move(path), std::move(network)));
}

absl::StatusOr<std::shared_ptr<const Policy>> Policy::Parse(std::string bytes) {
  v1::Policy description;
  ABSL_RETURN_IF_ERROR(Unseal(kPolicyFile, bytes, &description));
  ABSL_ASSIGN_OR_RETURN(std::unique_ptr<Policy> policy, Check(std::move(description)));
  ABSL_RETURN_IF_ERROR(RunSelfTest(*policy));
  policy->sha256_ = Sha256(bytes);
  policy->bytes_ = std::move(bytes);
  return policy;
}

absl::StatusOr<std::shared_ptr<const Policy>> Policy::Load(const Path& path) {
  ABSL_ASSIGN_OR_RETURN(std::string bytes, ReadFile(path, kPolicyFile.max_bytes));
  auto policy = Parse(std::move(bytes));
  ABSL_RETURN_IF_ERROR(At(path.string(), policy.status()));
  return policy;
}

absl::StatusOr<std::shared_ptr<const Policy>> Policy::WithVerdict(
    const v1::PolicyVerdict& verdict) const {
  v1::Policy description = description_;
  *description.mutable_verdict() = verdict;
  return Parse(Seal(kPolicyFile, description));
}

absl::StatusOr<std::shared_ptr<const Policy>> Policy::Create(v1::Policy description) {
  ABSL_ASSIGN_OR_RETURN(const std::unique_ptr<Policy> draft, Check(description));
  PolicyRunner runner = draft->Runner();
  Random random(0, Stream::kSelfTest, 0);
  for (int i = 0; i < kSelfTestSteps; ++i) {
    const SensorFrame sensors = MadeUpSensors(draft->path(), random);
    const Command command = MadeUpCommand(sensors, random);
    const int joints = draft->path().joints();
    v1::RecordedStep* step = description.add_self_test();
    RecordInputs(sensors, command, joints, step);
    Assign(step->mutable_targets_rad(), std::span(runner.Step(sensors, command)).first(joints));
  }
  return Parse(Seal(kPolicyFile, description));
}

}  // namespace stride
