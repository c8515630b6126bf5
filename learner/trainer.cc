#include "learner/trainer.h"

#include "common/clock.h"
#include "common/task/idle_settings.h"
#include "common/task/task.h"
#include "learner/run/curriculum.h"
#include "learner/run/run_state.h"

namespace stride {

namespace {

constexpr int kMaxSkippedInARow = 10;
constexpr double kPollS = 0.05;

std::span<const std::string* const> Pointers(
    const google::protobuf::RepeatedPtrField<std::string>& strings) {
  return {strings.data(), static_cast<size_t>(strings.size())};
}

void AddCost(const v1::WorkCost& cost, v1::WorkCost* total) {
  total->set_cpu_s(total->cpu_s() + cost.cpu_s());
  total->set_physics_s(total->physics_s() + cost.physics_s());
  total->set_inference_s(total->inference_s() + cost.inference_s());
  total->set_process_cpu_s(total->process_cpu_s() + cost.process_cpu_s());
}

}  // namespace

absl::Status Trainer::Run(const Parts& parts, int64_t updates, v1::Checkpoint* state) {
  ABSL_ASSIGN_OR_RETURN(MetricsLog log,
                        MetricsLog::Open(MetricsPath(parts.folder.path()), state->metrics_bytes()));
  Trainer trainer(parts, updates, state, std::move(log));
  ABSL_RETURN_IF_ERROR(parts.folder.HasRun() ? absl::OkStatus() : trainer.Checkpoint());
  const absl::Status trained = trainer.Train();
  ABSL_RETURN_IF_ERROR(trainer.Checkpoint());
  return trained;
}

Trainer::Trainer(const Parts& parts, int64_t updates, v1::Checkpoint* state, MetricsLog log)
    : parts_(parts),
      last_update_(updates),
      state_(*state),
      task_(state->bundle().task()),
      earlier_s_(state->elapsed_s()),
      log_(std::move(log)),
      evaluator_(task_, state->mutable_evaluation(), &parts.exchange) {}

absl::Status Trainer::Train() {
  for (const std::string& idle : IdleSettings(task_)) Notice(idle);
  for (const v1::BatchPlan& plan : state_.plans()) Plan(plan);
  const size_t shard_size = task_.rollout().shard_size();
  for (int shard = 0; shard < ShardCount(task_); ++shard) {
    const auto rest = Pointers(state_.environments()).subspan(shard * shard_size);
    SubmitShard(state_.updates(), shard, rest.first(std::min(shard_size, rest.size())));
  }
  while (state_.updates() < last_update_) {
    ABSL_RETURN_IF_ERROR(ConcludeEvaluations(state_.updates()));
    const double start_s = SteadySeconds();
    ABSL_RETURN_IF_ERROR(WaitUntil([&] { return collections_[0].arrived == ShardCount(task_); }));
    ABSL_RETURN_IF_ERROR(Learn(SteadySeconds() - start_s));
    // A full disk may clear; until it does, the earlier checkpoints stand.
    if (state_.updates() % task_.checkpoints().every_updates() == 0) {
      if (const absl::Status saved = Checkpoint(); !saved.ok()) {
        Notice(absl::StrCat("cannot checkpoint, training goes on: ", saved.message()));
      }
    }
  }
  if (state_.updates() < UpdatesFor(task_, task_.steps())) return absl::OkStatus();
  ABSL_RETURN_IF_ERROR(ConcludeEvaluations(INT64_MAX));
  evaluator_.Test(LatestWeights(state_));
  ABSL_RETURN_IF_ERROR(ConcludeEvaluations(INT64_MAX));
  evaluator_.JudgeFinal(FinalWeights(state_));
  return ConcludeEvaluations(INT64_MAX);
}

void Trainer::Plan(const v1::BatchPlan& plan) {
  collections_.push_back({std::make_shared<const v1::Weights>(plan.weights()), plan.levels(),
                          std::vector<v1::Segment>(ShardCount(task_))});
}

void Trainer::SubmitShard(int64_t batch, int shard, std::span<const std::string* const> states) {
  if (batch >= last_update_ ||
      std::cmp_greater_equal(batch - state_.updates(), collections_.size()))
    return;
  const Collection& collection = collections_[batch - state_.updates()];
  v1::WorkItem item;
  v1::RolloutItem* rollout = item.mutable_rollout();
  rollout->set_batch(batch);
  *rollout->mutable_levels() = collection.levels;
  rollout->set_first_environment(shard * task_.rollout().shard_size());
  for (const std::string* state : states) rollout->add_states(*state);
  parts_.exchange.Submit(std::move(item), collection.weights);
}

absl::Status Trainer::WaitUntil(const std::function<bool()>& done) {
  while (std::ranges::none_of(parts_.observers, &TrainingObserver::WantsToStop)) {
    const bool ready = done();
    // What has arrived is passed on even when there is no need to wait, to keep actors fed.
    if (auto finished = parts_.exchange.Take(ready ? 0 : kPollS)) {
      ABSL_RETURN_IF_ERROR(Accept(*std::move(finished)));
    } else if (ready) {
      return absl::OkStatus();
    } else {
      for (TrainingObserver* observer : parts_.observers) observer->OnIdle();
    }
  }
  return absl::CancelledError("stopped");
}

absl::Status Trainer::Accept(WorkExchange::Finished finished) {
  const auto& [job, result, unlike_actor] = finished;
  if (result.has_error()) {
    const Path path = FailedItemPath(parts_.folder.path());
    v1::FailedItem failed;
    *failed.mutable_item() = job->item;
    *failed.mutable_weights() = *job->weights;
    ABSL_RETURN_IF_ERROR(WriteFileAtomically(path, Serialize(failed)));
    return absl::InternalError(absl::StrCat("a work item failed again and again, and is saved as ",
                                            path.string(), ": ", result.error()));
  }
  if (!unlike_actor.empty() && state_.not_reproducible().empty()) {
    state_.set_not_reproducible(
        absl::StrCat("actor ", unlike_actor, " computes differently from the run's first learner"));
    Notice(absl::StrCat("this run is no longer reproducible: ", state_.not_reproducible()));
  }
  if (job->item.has_test()) {
    evaluator_.Accept(result);
    return absl::OkStatus();
  }
  const v1::RolloutItem& item = job->item.rollout();
  const int shard = item.first_environment() / task_.rollout().shard_size();
  Collection& collection = collections_[item.batch() - state_.updates()];
  collection.segments[shard] = std::move(*finished.result.mutable_segment());
  ++collection.arrived;
  AddCost(result.cost(), &collection.cost);
  SubmitShard(item.batch() + 1, shard, Pointers(collection.segments[shard].next_states()));
  return absl::OkStatus();
}

absl::Status Trainer::Learn(double wait_s) {
  const double start_s = SteadySeconds(), start_cpu_s = ThreadCpuSeconds();
  Collection& batch = collections_[0];
  UpdateReport report = UpdateReport::Of(task_, parts_.shape, batch.segments, batch.levels);
  report.stats = parts_.algorithm.Update(batch.segments, state_.updates());
  const int64_t planned = state_.updates() + std::ssize(collections_);
  AdvanceCurricula(task_, batch.segments, planned, state_.mutable_curricula());

  state_.mutable_plans()->DeleteSubrange(0, 1);
  v1::BatchPlan* plan = state_.add_plans();
  plan->mutable_weights()->set_version(state_.updates() + 1);
  *plan->mutable_weights()->mutable_network() = parts_.algorithm.Export();
  *plan->mutable_weights()->mutable_levels() = batch.levels;
  *plan->mutable_levels() = LevelsOf(state_.curricula());
  const std::vector<v1::Segment>& before = collections_.back().segments;
  Plan(*plan);
  for (int shard = 0; shard < ShardCount(task_); ++shard) {
    const auto& states = before[shard].next_states();
    if (!states.empty()) SubmitShard(planned, shard, Pointers(states));
  }
  for (int i = 0; v1::Segment& segment : batch.segments) {
    for (std::string& next : *segment.mutable_next_states())
      state_.mutable_environments(i++)->swap(next);
  }
  report.cost = batch.cost;
  collections_.pop_front();
  state_.set_updates(state_.updates() + 1);
  evaluator_.Consider(plan->weights());

  if (report.diverged_steps > 0 && state_.diverged_steps() == 0) {
    Notice(absl::StrCat(report.divergence, " diverged. Such steps are reset and left out; ",
                        "metrics.csv counts them"));
  }
  state_.set_diverged_steps(state_.diverged_steps() + report.diverged_steps);
  report.updates = state_.updates();
  report.steps = StepsOf(state_);
  report.elapsed_s = ElapsedS();
  report.wait_s = wait_s;
  report.learn_s = SteadySeconds() - start_s;
  report.learn_cpu_s = ThreadCpuSeconds() - start_cpu_s + report.stats.helpers_cpu_s;
  log_.Append(report.Columns());
  log_.Flush().IgnoreError();  // The next checkpoint tries again, and reports.
  for (TrainingObserver* observer : parts_.observers) observer->OnUpdate(report, state_);
  if (const std::string settled = gait_watch_.Add(report); !settled.empty()) Notice(settled);

  if (report.diverged_steps == report.batch_steps)
    return absl::InternalError(absl::StrCat("every step of update ", state_.updates(),
                                            " diverged, so nothing can be learnt. The first was ",
                                            report.divergence));
  skipped_in_a_row_ = report.stats.skipped.empty() ? 0 : skipped_in_a_row_ + 1;
  if (skipped_in_a_row_ == 0) return absl::OkStatus();
  state_.set_skipped_updates(state_.skipped_updates() + 1);
  Notice(absl::StrCat("update ", state_.updates(), " is undone: ", report.stats.skipped,
                      " was not finite"));
  if (skipped_in_a_row_ < kMaxSkippedInARow) return absl::OkStatus();
  return absl::InternalError(absl::StrCat(
      kMaxSkippedInARow,
      " updates in a row were not finite; lower the learning rates or reward weights"));
}

absl::Status Trainer::ConcludeEvaluations(int64_t due_by) {
  while (evaluator_.IsDue(due_by)) {
    ABSL_RETURN_IF_ERROR(WaitUntil([&] { return evaluator_.HasAllResults(); }));
    if (const auto record = evaluator_.Conclude(state_.updates(), ElapsedS())) {
      for (TrainingObserver* observer : parts_.observers) observer->OnEvaluation(*record, state_);
      // A policy that the user has just been told of must be there to use.
      if (record->verdict().walks()) Checkpoint().IgnoreError();
    }
  }
  return absl::OkStatus();
}

absl::Status Trainer::Checkpoint() {
  absl::Status status = Save();
  for (TrainingObserver* observer : parts_.observers) observer->OnCheckpoint(status);
  return status;
}

absl::Status Trainer::Save() {
  ABSL_RETURN_IF_ERROR(log_.Sync());
  state_.set_metrics_bytes(log_.bytes());
  state_.set_elapsed_s(ElapsedS());
  *state_.mutable_ppo() = parts_.algorithm.Save();
  ABSL_RETURN_IF_ERROR(parts_.folder.WriteCheckpoint(state_));
  const Path& run = parts_.folder.path();
  for (const auto& [path, weights] : {std::pair{LatestPolicyPath(run), &LatestWeights(state_)},
                                      {FinalPolicyPath(run), &FinalWeights(state_)}}) {
    ABSL_ASSIGN_OR_RETURN(const auto policy,
                          MakePolicy(state_, parts_.shape.interface(), *weights));
    ABSL_RETURN_IF_ERROR(WriteFileAtomically(path, policy->bytes()));
  }
  return absl::OkStatus();
}

double Trainer::ElapsedS() const { return earlier_s_ + SteadySeconds() - parts_.start_s; }

void Trainer::Notice(const std::string& text) const {
  for (TrainingObserver* observer : parts_.observers) observer->OnNotice(text);
}

}  // namespace stride
