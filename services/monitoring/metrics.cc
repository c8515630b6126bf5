#include "services/monitoring/metrics.h"

#include <cmath>

#include "common/task.h"
#include "learner/run_state.h"
#include "prometheus/counter.h"
#include "prometheus/gauge.h"
#include "prometheus/histogram.h"

namespace stride {

namespace {

// Finds a series by name, and makes it the first time.
struct Series {
  prometheus::Counter& Counter(const std::string& name, const std::string& help,
                               const prometheus::Labels& labels = {}) const {
    return prometheus::BuildCounter()
        .Name("stride_" + name + "_total")
        .Help(help)
        .Register(registry)
        .Add(labels);
  }
  prometheus::Gauge& Gauge(const std::string& name, const std::string& help,
                           const prometheus::Labels& labels = {}) const {
    return prometheus::BuildGauge()
        .Name("stride_" + name)
        .Help(help)
        .Register(registry)
        .Add(labels);
  }
  // For a total that is counted elsewhere.
  void Total(const std::string& name, const std::string& help, int64_t total) const {
    prometheus::Counter& counter = Counter(name, help);
    counter.Increment(static_cast<double>(total) - counter.Value());
  }

  prometheus::Registry& registry;
};

class Learner final : public TrainingObserver {
 public:
  Learner(Series series, const v1::Checkpoint& state, int64_t last_update,
          const WorkExchange& exchange, const RolloutService& rollouts)
      : series_(series),
        last_update_(last_update),
        exchange_(exchange),
        rollouts_(rollouts),
        checkpoint_failures_(
            series.Counter("checkpoint_failures", "Checkpoints that could not be written")) {
    ShowState(state);
    ShowFleet();
    if (!state.evaluation().records().empty()) ShowTest(*state.evaluation().records().rbegin());
  }

  void OnUpdate(const UpdateReport& report, const v1::Checkpoint& state) override {
    const auto count = [&](const char* name, const char* help, double amount) {
      series_.Counter(name, help).Increment(amount);
    };
    const auto show = [&](const char* name, const char* help, double value) {
      series_.Gauge(name, help).Set(value);
    };
    count("steps", "Environment steps learnt from", report.batch_steps);
    count("updates", "PPO updates", 1);
    count("episodes", "Episodes that ended by a fall or at full length", report.episodes);
    count("episode_seconds", "Simulated length of those episodes",
          report.episodes > 0 ? report.episodes * report.episode_length_s : 0);
    count("falls", "Episodes that ended by a fall", report.falls);
    count("diverged_steps", "Steps left out because the simulation diverged",
          report.diverged_steps);
    count("skipped_updates", "Updates undone because they were not finite",
          !report.stats.skipped.empty());
    count("learner_wait_seconds", "Time spent waiting for batches", report.wait_s);
    count("learner_update_seconds", "Time spent learning", report.learn_s);
    show("reward", "Reward for each simulated second, in the latest batch", report.reward);
    show("tracking_ratio", "Mean velocity-tracking kernel", report.tracking);
    show("policy_loss", "PPO's surrogate loss", report.stats.policy_loss);
    show("value_loss", "The critic's squared error", report.stats.value_loss);
    show("kl_divergence", "How far the latest update moved the policy", report.stats.kl);
    show("learning_rate", "The actor's learning rate", report.stats.learning_rate);
    show("action_std", "Mean exploration noise", report.stats.action_std);
    for (const auto& [name, value] : report.reward_terms) {
      series_.Gauge("reward_term", "One weighted term, for each simulated second", {{"term", name}})
          .Set(value);
    }
    for (const auto& [name, value] : report.levels) {
      series_
          .Gauge("curriculum_level", "The value of a curriculum's first key",
                 {{"curriculum", name}})
          .Set(value);
    }
    ShowState(state);
    ShowFleet();
  }

  void OnEvaluation(const v1::EvaluationRecord& record, const v1::Checkpoint& /*state*/) override {
    ShowTest(record);
  }
  void OnCheckpoint(const absl::Status& status) override {
    checkpoint_failures_.Increment(status.ok() ? 0 : 1);
  }
  void OnIdle() override { ShowFleet(); }

 private:
  void ShowState(const v1::Checkpoint& state) const {
    series_.Counter("updates", "PPO updates");
    series_.Gauge("progress_ratio", "Share of the run that is done; 1 once training is over")
        .Set(std::min(1.0,
                      static_cast<double>(state.updates()) / static_cast<double>(last_update_)));
    series_.Gauge("shards", "Work items in a batch").Set(ShardCount(state.bundle().task()));
    series_.Gauge("reproducible", "1 while the seed would give these weights again")
        .Set(state.not_reproducible().empty());
  }

  void ShowFleet() const {
    const FleetStatus fleet = exchange_.Status();
    series_.Gauge("actors_connected", "Actor processes")
        .Set(static_cast<double>(fleet.actors.size()));
    series_.Gauge("actor_threads_connected", "Their threads").Set(fleet.threads);
    series_.Gauge("queue_depth", "Work items that no actor holds").Set(fleet.waiting_jobs);
    series_.Total("reissued_items", "Work items handed out again", fleet.reissued_jobs);
    series_.Total("rejected_results", "Results that failed the learner's checks",
                  fleet.rejected_results);
    series_.Total("rollout_bytes", "Messages to and from actors", rollouts_.bytes());
  }

  void ShowTest(const v1::EvaluationRecord& record) const {
    const v1::Verdict& verdict = record.verdict();
    series_.Gauge("evaluation_walks", "1 if the last tested policy walks").Set(verdict.walks());
    series_.Gauge("evaluation_speed_error_meters_per_second", "In the last walk test")
        .Set(verdict.walk_test().speed_error_m_s());
    const auto upright = [&](const std::string& test, const v1::TestSummary& summary) {
      series_.Gauge("evaluation_upright_ratio", "Episodes that stayed up", {{"test", test}})
          .Set(summary.upright());
    };
    upright("walk", verdict.walk_test());
    for (const auto& [name, summary] : verdict.trials()) upright(name, summary);
  }

  const Series series_;
  const int64_t last_update_;
  const WorkExchange& exchange_;
  const RolloutService& rollouts_;
  prometheus::Counter& checkpoint_failures_;
};

class Serving final : public ServingObserver {
 public:
  explicit Serving(Series series)
      : sessions_(series.Gauge("serving_sessions", "Open control sessions")),
        refused_(
            series.Counter("serving_refused_requests", "Control requests that were malformed")),
        latency_(prometheus::BuildHistogram()
                     .Name("stride_serving_duration_seconds")
                     .Help("From reading a control request to having sent its response")
                     .Register(series.registry)
                     .Add({}, prometheus::Histogram::BucketBoundaries{
                                  5e-5, 1e-4, 2e-4, 5e-4, 1e-3, 2e-3, 5e-3, 1e-2, 2e-2, 0.1})) {}

  void OnSessions(int change) override { sessions_.Increment(change); }
  void OnControl(double took_s, bool accepted) override {
    latency_.Observe(took_s);
    if (!accepted) refused_.Increment();
  }

 private:
  prometheus::Gauge& sessions_;
  prometheus::Counter& refused_;
  prometheus::Histogram& latency_;
};

}  // namespace

std::unique_ptr<TrainingObserver> LearnerMetrics(prometheus::Registry& registry,
                                                 const v1::Checkpoint& state, int64_t last_update,
                                                 const WorkExchange& exchange,
                                                 const RolloutService& rollouts) {
  return std::make_unique<Learner>(Series{registry}, state, last_update, exchange, rollouts);
}

std::unique_ptr<ServingObserver> ServingMetrics(prometheus::Registry& registry) {
  return std::make_unique<Serving>(Series{registry});
}

void AddActorMetrics(prometheus::Registry& registry, ActorHooks* hooks) {
  const Series series{registry};
  hooks->on_connection =
      [&gauge = series.Gauge("actor_connected", "1 while working for a learner")](bool up) {
        gauge.Set(up);
      };
  hooks->on_result =
      [&steps = series.Counter("actor_steps", "Environment steps simulated for training"),
       &busy = series.Counter("actor_busy_seconds", "CPU time spent on work items"),
       &failed = series.Counter("actor_failed_items", "Work items that ended in an error")](
          const v1::WorkResult& result) {
        steps.Increment(result.segment().rewards_size());
        busy.Increment(result.cost().cpu_s());
        failed.Increment(result.has_error());
      };
}

}  // namespace stride
