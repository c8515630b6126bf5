#include "services/reports/live_page.h"

#include "common/clock.h"
#include "learner/run/run_state.h"
#include "services/reports/page.h"

namespace stride {

absl::StatusOr<std::unique_ptr<LivePage>> LivePage::Start(const Path& run,
                                                          const v1::Checkpoint& state,
                                                          int64_t last_update,
                                                          const v1::PolicyInterface& interface,
                                                          const WorkExchange& exchange) {
  std::unique_ptr<LivePage> page(new LivePage(run, state, last_update, interface, exchange));
  ABSL_ASSIGN_OR_RETURN(
      page->server_,
      PageServer::Start({std::bind_front(&LivePage::Data, page.get()),
                         {{"/animation", std::bind_front(&LivePage::Animation, page.get())}}}));
  return page;
}

LivePage::LivePage(const Path& run, const v1::Checkpoint& state, int64_t last_update,
                   const v1::PolicyInterface& interface, const WorkExchange& exchange)
    : name_(RunName(run)),
      last_update_(last_update),
      interface_(interface),
      exchange_(exchange),
      curves_(Curves::Of(run, state.updates())) {
  Snapshot(state);
}

void LivePage::OnUpdate(const UpdateReport& report, const v1::Checkpoint& state) {
  {
    const absl::MutexLock lock(mutex_);
    curves_.Add(report.Columns());
    if (SteadySeconds() - snapshot_s_ < 1 && report.updates < last_update_) return;
  }
  Snapshot(state);
}

void LivePage::OnReporting(const v1::Checkpoint& state) {
  Snapshot(state);
  const absl::MutexLock lock(mutex_);
  reporting_ = true;
}

void LivePage::End(const v1::Checkpoint& state, const Ending& ending) {
  Snapshot(state);
  server_->End(ending);
}

// Without the optimiser and the environments, which are most of its size.
void LivePage::Snapshot(const v1::Checkpoint& state) {
  auto light = std::make_shared<v1::Checkpoint>();
  *light->mutable_bundle() = state.bundle();
  *light->add_plans() = *state.plans().rbegin();
  *light->mutable_curricula() = state.curricula();
  *light->mutable_evaluation() = state.evaluation();
  light->set_command(state.command());
  light->set_updates(state.updates());
  light->set_elapsed_s(state.elapsed_s());
  const absl::MutexLock lock(mutex_);
  const double now_s = SteadySeconds();
  if (state_ != nullptr && state.updates() > state_->updates()) {
    const double speed =
        static_cast<double>(StepsOf(state) - StepsOf(*state_)) / (now_s - snapshot_s_);
    steps_per_s_ = steps_per_s_ == 0 ? speed : std::lerp(steps_per_s_, speed, 0.3);
  }
  snapshot_s_ = now_s;
  state_ = std::move(light);
}

Json LivePage::Data() {
  constexpr double kLongestUpdateS = 3;
  const FleetStatus fleet = exchange_.Status();
  Json data = {{"kind", "run"}, {"name", name_}, {"actors", Json::array()}};
  for (const ActorInfo& actor : fleet.actors)
    data["actors"].push_back(
        {{"name", actor.name}, {"threads", actor.threads}, {"results", actor.results}});
  std::shared_ptr<const v1::Checkpoint> state;
  {
    const absl::MutexLock lock(mutex_);
    state = state_;
    const bool held_up =
        SteadySeconds() - snapshot_s_ > kLongestUpdateS && state->evaluation().has_pending();
    const char* phase = reporting_                         ? "reporting"
                        : fleet.threads == 0               ? "waiting"
                        : state->updates() >= last_update_ ? "judging"
                        : held_up                          ? "testing"
                                                           : "training";
    data["live"] = {{"phase", phase},
                    {"steps", StepsOf(*state)},
                    {"total_steps", last_update_ * BatchSteps(state->bundle().task())},
                    {"steps_per_s", steps_per_s_}};
    data["curves"] = curves_.ToJson();
  }
  data["state"] = StateJson(*state);
  return data;
}

absl::StatusOr<Json> LivePage::Animation() {
  const auto state = [&] {
    const absl::MutexLock lock(mutex_);
    return state_;
  }();
  ABSL_ASSIGN_OR_RETURN(const auto policy, MakePolicy(*state, interface_, LatestWeights(*state)));
  return AnimationJson(*policy);
}

}  // namespace stride
