#include "services/training/progress.h"

#include <unistd.h>

#include <indicators/progress_bar.hpp>
#include <indicators/terminal_size.hpp>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "common/clock.h"
#include "common/task/task.h"
#include "common/task/walk_verdict.h"
#include "learner/run/curriculum.h"
#include "services/platform/process.h"

namespace stride {

namespace {

constexpr double kBarEveryS = 0.5, kLineEveryS = 5, kAdviceEveryS = 60, kFirstAdviceS = 10;
constexpr size_t kBarWidth = 8;

std::string ErrorOf(const v1::TestSummary& test) {
  if (!test.has_single_support()) return "nothing to measure";
  if (!test.has_plans()) return absl::StrFormat("speed error %.3f m/s", test.speed_error_m_s());
  if (!test.plans().has_landing_error_m()) return "no landing";
  return absl::StrFormat("landing error %.3f m", test.plans().landing_error_m());
}

}  // namespace

Progress::Progress(int64_t last_update, const WorkExchange& exchange, bool local)
    : last_update_(last_update),
      exchange_(exchange),
      local_(local),
      shown_s_(SteadySeconds()),
      advised_s_(shown_s_ - kAdviceEveryS + kFirstAdviceS) {
  namespace option = indicators::option;
  if (!isatty(STDERR_FILENO)) return;
  bar_ = std::make_unique<indicators::ProgressBar>(
      option::BarWidth{kBarWidth}, option::MaxProgress{last_update + 1}, option::Stream{std::cerr});
}

Progress::~Progress() {
  if (bar_ != nullptr) std::cerr << "\r\033[K";
}

void Progress::OnUpdate(const UpdateReport& report, const v1::Checkpoint& state) {
  window_.steps += report.batch_steps;
  window_.tracking += report.tracking * report.batch_steps;
  window_.episodes += report.episodes;
  window_.episode_s += report.episodes > 0 ? report.episodes * report.episode_length_s : 0;
  window_.learn_cpu_s += report.learn_cpu_s;
  window_.actor_cpu_s += report.cost.cpu_s();
  window_.learn_s += report.learn_s;
  window_.wait_s += report.wait_s;
  const double now_s = SteadySeconds();
  if (now_s - shown_s_ < (bar_ ? kBarEveryS : kLineEveryS) && report.updates < last_update_) return;

  const v1::Task& task = state.bundle().task();
  const double speed = window_.steps / (now_s - shown_s_);
  steps_per_s_ = steps_per_s_ == 0 || !bar_ ? speed : std::lerp(steps_per_s_, speed, 0.2);
  if (window_.episodes > 0) episode_length_s_ = window_.episode_s / window_.episodes;
  std::string text = absl::StrFormat(
      "%.2fM, %.1fk steps/s, %s left, episode %.0f s, tracking %.2f, push %.1f", report.steps / 1e6,
      steps_per_s_ / 1e3,
      MinutesAndSeconds((last_update_ - report.updates) * report.batch_steps / steps_per_s_),
      episode_length_s_, window_.tracking / window_.steps,
      TaskAt(task, LevelsOf(state.curricula())).randomization().push().speed_m_s());
  for (const std::string& name : SortedKeys(state.curricula())) {
    const std::string unmet = UnmetCondition(task.curricula().at(name), state.curricula().at(name));
    if (!unmet.empty()) absl::StrAppend(&text, " (", name, " waits: ", unmet, ")");
  }
  if (now_s - advised_s_ > kAdviceEveryS) {
    Say(Advice(task));
    advised_s_ = now_s;
  }
  if (bar_ != nullptr) {
    std::erase(text, ',');  // So that it fits in 80 columns.
    const size_t columns = std::max<size_t>(indicators::terminal_width(), 80);
    bar_->set_option(indicators::option::PostfixText{text.substr(0, columns - kBarWidth - 4)});
    bar_->set_progress(report.updates);
  } else {
    Say(text);
  }
  window_ = {};
  shown_s_ = now_s;
}

std::string Progress::Advice(const v1::Task& task) const {
  const int threads = exchange_.Status().threads;
  const double waiting = window_.wait_s / (window_.wait_s + window_.learn_s);
  std::string advice = local_ ? "actors on more cores would help" : "add actors";
  if (waiting < 0.1)
    advice = "the learner limits: it needs more cores, larger minibatches or smaller networks";
  if (threads > ShardCount(task)) {
    advice =
        absl::StrCat(ShardCount(task), " shards are too few for ", threads,
                     " actor threads: raise rollout.environments, or lower rollout.shard_size");
  }
  return absl::StrFormat(
      "a step takes %.0f us to simulate and %.0f us to learn; the learner waits %.0f%% of the "
      "time; %s",
      1e6 * window_.actor_cpu_s / window_.steps, 1e6 * window_.learn_cpu_s / window_.steps,
      100 * waiting, advice);
}

void Progress::OnEvaluation(const v1::EvaluationRecord& record, const v1::Checkpoint& state) {
  const v1::Verdict& verdict = record.verdict();
  const v1::TestSummary& test = verdict.walk_test();
  Say(absl::StrFormat(
      "test at %.2fM steps: %s, %s%s%s", record.update() * BatchSteps(state.bundle().task()) / 1e6,
      verdict.walks() ? "walks" : "does not walk", ErrorOf(test),
      verdict.failures().empty() ? "" : "; ", absl::StrJoin(WorstFailures(verdict), "; ")));
}

void Progress::OnNotice(const std::string& text) { Say(text); }

void Progress::OnIdle() {
  if (SteadySeconds() - std::max(advised_s_, shown_s_) < kFirstAdviceS ||
      exchange_.Status().threads > 0)
    return;
  Say("waiting for actors");
  advised_s_ = SteadySeconds();
}

}  // namespace stride
