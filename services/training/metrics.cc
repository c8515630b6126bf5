#include "services/training/metrics.h"

#include <cmath>

#include "common/task/task.h"
#include "learner/run/run_state.h"
#include "prometheus/counter.h"
#include "prometheus/gauge.h"
#include "prometheus/histogram.h"

namespace stride {

namespace {

// Finds a series by name, and makes it the first time. That is slow, so keep the reference.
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
  prometheus::Registry& registry;
};

// Gauges of one name, with a label each. The values must come in the same order every time.
class LabelledGauges {
 public:
  LabelledGauges(Series series, const char* name, const char* help, const char* label)
      : series_(series), name_(name), help_(help), label_(label) {}

  void Show(std::span<const NamedValue> values) {
    for (size_t i = 0; i < values.size(); ++i) {
      if (i == gauges_.size())
        gauges_.push_back(&series_.Gauge(name_, help_, {{label_, values[i].name}}));
      gauges_[i]->Set(values[i].value);
    }
  }

 private:
  Series series_;
  const char *name_, *help_, *label_;
  std::vector<prometheus::Gauge*> gauges_;
};

// For a total that is counted elsewhere.
void RaiseTo(prometheus::Counter& counter, int64_t total) {
  counter.Increment(static_cast<double>(total) - counter.Value());
}

// These are made at the first update, so that a learner that has just started shows no false zeros.
struct UpdateGauges {
  void Show(const UpdateReport& report) {
    reward.Set(report.reward);
    tracking.Set(report.tracking);
    policy_loss.Set(report.stats.policy_loss);
    value_loss.Set(report.stats.value_loss);
    kl.Set(report.stats.kl);
    learning_rate.Set(report.stats.learning_rate);
    action_std.Set(report.stats.action_std);
    terms.Show(report.reward_terms);
    levels.Show(report.levels);
  }

  Series series;
  prometheus::Gauge& reward =
      series.Gauge("reward", "Reward for each simulated second, in the latest batch");
  prometheus::Gauge& tracking = series.Gauge("tracking_ratio", "Mean velocity-tracking kernel");
  prometheus::Gauge& policy_loss = series.Gauge("policy_loss", "PPO's surrogate loss");
  prometheus::Gauge& value_loss = series.Gauge("value_loss", "The critic's squared error");
  prometheus::Gauge& kl =
      series.Gauge("kl_divergence", "How far the latest update moved the policy");
  prometheus::Gauge& learning_rate = series.Gauge("learning_rate", "The actor's learning rate");
  prometheus::Gauge& action_std = series.Gauge("action_std", "Mean exploration noise");
  LabelledGauges terms{series, "reward_term", "One weighted term, for each simulated second",
                       "term"};
  LabelledGauges levels{series, "curriculum_level", "The value of a curriculum's first key",
                        "curriculum"};
};

struct UpdateCounters {
  void Add(const UpdateReport& report) const {
    steps.Increment(static_cast<double>(report.batch_steps));
    updates.Increment();
    episodes.Increment(report.episodes);
    if (report.episodes > 0) episode_s.Increment(report.episodes * report.episode_length_s);
    falls.Increment(report.falls);
    diverged.Increment(report.diverged_steps);
    if (!report.stats.skipped.empty()) skipped.Increment();
    wait_s.Increment(report.wait_s);
    learn_s.Increment(report.learn_s);
  }

  Series series;
  prometheus::Counter& steps = series.Counter("steps", "Environment steps learnt from");
  prometheus::Counter& updates = series.Counter("updates", "PPO updates");
  prometheus::Counter& episodes =
      series.Counter("episodes", "Episodes that ended by a fall or at full length");
  prometheus::Counter& episode_s =
      series.Counter("episode_seconds", "Simulated length of those episodes");
  prometheus::Counter& falls = series.Counter("falls", "Episodes that ended by a fall");
  prometheus::Counter& diverged =
      series.Counter("diverged_steps", "Steps left out because the simulation diverged");
  prometheus::Counter& skipped =
      series.Counter("skipped_updates", "Updates undone because they were not finite");
  prometheus::Counter& wait_s =
      series.Counter("learner_wait_seconds", "Time spent waiting for batches");
  prometheus::Counter& learn_s = series.Counter("learner_update_seconds", "Time spent learning");
};

struct FleetSeries {
  void Show(const FleetStatus& fleet, int64_t total_bytes) const {
    actors.Set(static_cast<double>(fleet.actors.size()));
    threads.Set(fleet.threads);
    queue_depth.Set(fleet.waiting_jobs);
    RaiseTo(reissued, fleet.reissued_jobs);
    RaiseTo(rejected, fleet.rejected_results);
    RaiseTo(bytes, total_bytes);
  }

  Series series;
  prometheus::Gauge& actors = series.Gauge("actors_connected", "Actor processes");
  prometheus::Gauge& threads = series.Gauge("actor_threads_connected", "Their threads");
  prometheus::Gauge& queue_depth = series.Gauge("queue_depth", "Work items that no actor holds");
  prometheus::Counter& reissued = series.Counter("reissued_items", "Work items handed out again");
  prometheus::Counter& rejected =
      series.Counter("rejected_results", "Results that failed the learner's checks");
  prometheus::Counter& bytes = series.Counter("rollout_bytes", "Messages to and from actors");
};

class Learner final : public TrainingObserver {
 public:
  Learner(Series series, const v1::Checkpoint& state, int64_t last_update,
          const WorkExchange& exchange, const RolloutService& rollouts)
      : series_(series), last_update_(last_update), exchange_(exchange), rollouts_(rollouts) {
    series.Gauge("shards", "Work items in a batch").Set(ShardCount(state.bundle().task()));
    ShowState(state);
    ShowFleet();
    if (!state.evaluation().records().empty()) ShowTest(*state.evaluation().records().rbegin());
  }

  void OnUpdate(const UpdateReport& report, const v1::Checkpoint& state) override {
    counters_.Add(report);
    if (!gauges_) gauges_.emplace(series_);
    gauges_->Show(report);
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
    progress_.Set(
        std::min(1.0, static_cast<double>(state.updates()) / static_cast<double>(last_update_)));
    reproducible_.Set(state.not_reproducible().empty());
  }

  void ShowFleet() const { fleet_.Show(exchange_.Status(), rollouts_.bytes()); }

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
  const UpdateCounters counters_{series_};
  const FleetSeries fleet_{series_};
  std::optional<UpdateGauges> gauges_;
  prometheus::Gauge& progress_ =
      series_.Gauge("progress_ratio", "Share of the run that is done; 1 once training is over");
  prometheus::Gauge& reproducible_ =
      series_.Gauge("reproducible", "1 while the seed would give these weights again");
  prometheus::Counter& checkpoint_failures_ =
      series_.Counter("checkpoint_failures", "Checkpoints that could not be written");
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
