#include "learner/run/run_state.h"

#include "common/task/task.h"
#include "common/task/walk_verdict.h"
#include "learner/run/curriculum.h"

namespace stride {

void StartRun(const Algorithm& algorithm, v1::Checkpoint* state) {
  const v1::Task& task = state->bundle().task();
  *state->mutable_ppo() = algorithm.Save();
  *state->mutable_curricula() = StartCurricula(task);
  for (int i = 0; i <= task.rollout().lag(); ++i) {
    v1::BatchPlan* plan = state->add_plans();
    *plan->mutable_weights()->mutable_network() = algorithm.Export();
    *plan->mutable_weights()->mutable_levels() = *plan->mutable_levels() =
        LevelsOf(state->curricula());
  }
  for (int i = 0; i < task.rollout().environments(); ++i) state->add_environments();
}

void Migrate(uint32_t format_version, v1::Checkpoint* state) {
  // Format 1 stored environments in another way, so their episodes start again.
  if (format_version == 1) {
    for (std::string& environment : *state->mutable_environments()) environment.clear();
  }
  // Nor did its weights say what they were trained on. The run's own levels are the nearest.
  const auto add_levels = [&](v1::Weights* weights) {
    if (!weights->has_levels()) *weights->mutable_levels() = LevelsOf(state->curricula());
  };
  for (v1::BatchPlan& plan : *state->mutable_plans()) add_levels(plan.mutable_weights());
  if (state->evaluation().has_best()) add_levels(state->mutable_evaluation()->mutable_best());
  if (state->evaluation().has_pending())
    add_levels(state->mutable_evaluation()->mutable_pending()->mutable_candidate());
}

absl::Status CheckRunState(const v1::Checkpoint& state) {
  const v1::Task& task = state.bundle().task();
  const auto known = [&](const auto& entry) { return task.curricula().contains(entry.first); };
  if (state.plans_size() != task.rollout().lag() + 1 || state.compute().threads() < 1 ||
      state.environments_size() != task.rollout().environments() ||
      !std::ranges::all_of(state.curricula(), known)) {
    return absl::DataLossError("its state does not fit its task");
  }
  return absl::OkStatus();
}

int64_t StepsOf(const v1::Checkpoint& state) {
  return state.updates() * BatchSteps(state.bundle().task());
}

const v1::Weights& LatestWeights(const v1::Checkpoint& state) {
  return state.plans().rbegin()->weights();
}

const v1::Weights& FinalWeights(const v1::Checkpoint& state) {
  return state.evaluation().has_best() ? state.evaluation().best() : LatestWeights(state);
}

bool IsJudged(const v1::Checkpoint& state) {
  return state.evaluation().has_final() &&
         state.evaluation().final().update() == FinalWeights(state).version();
}

const v1::Verdict& FinalVerdict(const v1::Checkpoint& state) {
  return IsJudged(state) ? state.evaluation().final().verdict() : state.evaluation().best_verdict();
}

std::string WeightsSha256(const v1::Checkpoint& state) {
  return Sha256(Serialize(LatestWeights(state).network()));
}

absl::StatusOr<std::shared_ptr<const Policy>> MakePolicy(const v1::Checkpoint& state,
                                                         const v1::PolicyInterface& interface,
                                                         const v1::Weights& weights) {
  const v1::Task& task = state.bundle().task();
  v1::Policy policy;
  *policy.mutable_interface() = interface;
  *policy.mutable_network() = weights.network();
  *policy.mutable_trained() = TrainedRangesOf(TaskAt(task, weights.levels()));
  policy.set_task_bundle(Serialize(state.bundle()));
  v1::Origin* origin = policy.mutable_origin();
  origin->set_task(state.bundle().name());
  origin->set_seed(task.seed());
  origin->set_steps(weights.version() * BatchSteps(task));
  origin->set_updates(weights.version());
  const bool past_the_end = weights.version() > UpdatesFor(task, task.steps());
  origin->set_command(past_the_end ? absl::StrCat(state.command(), " --steps ", origin->steps())
                                   : state.command());
  *origin->mutable_stages() = weights.levels().stages();
  origin->set_started_from(state.started_from());
  origin->set_stride_version(state.stride_version());
  // A run from version 0.1.0 has a rigid upper body, so its verdict proves nothing of the robot.
  if (IsJudged(state) && weights.version() == FinalWeights(state).version() &&
      !state.learner_probe_sha256().empty())
    *policy.mutable_verdict() = ForPolicyFile(FinalVerdict(state));
  return Policy::Create(std::move(policy));
}

}  // namespace stride
