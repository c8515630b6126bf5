#include "services/reports/live_page.h"

#include <httplib.h>

#include "common/clock.h"
#include "learner/run/run_state.h"
#include "services/reports/curves.h"
#include "services/reports/page.h"

namespace stride {

namespace {

class Server final : public LivePage {
 public:
  Server(const Path& run, const v1::Checkpoint& state, const v1::PolicyInterface& interface,
         const WorkExchange& exchange)
      : name_(RunName(run)),
        interface_(interface),
        exchange_(exchange),
        curves_(Curves::Of(run, state.updates())) {
    Snapshot(state);
    http_.new_task_queue = [] { return new httplib::ThreadPool(4); };
    http_.set_keep_alive_timeout(1);
    http_.set_payload_max_length(1024);
    Route("/", "text/html; charset=utf-8", [this] { return RenderPage(Data()); });
    Route("/data", "application/json", [this] { return Dump(Data()); });
    Route("/animation", "application/json", [this] { return Animation(); });
    port_ = http_.bind_to_any_port("127.0.0.1");
    if (port_ < 0) return;
    thread_ = std::jthread([this] { http_.listen_after_bind(); });
    http_.wait_until_ready();
  }
  ~Server() override { http_.stop(); }

  bool listening() const { return port_ >= 0; }
  std::string url() const override { return absl::StrCat("http://127.0.0.1:", port_, "/"); }

  void OnUpdate(const UpdateReport& report, const v1::Checkpoint& state) override {
    if (SteadySeconds() - snapshot_s_ > 1) Snapshot(state);
    const absl::MutexLock lock(mutex_);
    curves_.Add(report.Columns());
  }

 private:
  void Route(const std::string& path, const std::string& type,
             const std::function<absl::StatusOr<std::string>()>& make) {
    http_.Get(path, [=](const httplib::Request& request, httplib::Response& response) {
      // Another site's name can be made to point at loopback.
      const std::string host = request.get_header_value("Host");
      const bool local = host.starts_with("127.0.0.1:") || host.starts_with("localhost:");
      const absl::StatusOr<std::string> body =
          local ? make() : Invalid("this page is for localhost only");
      response.status = body.ok() ? httplib::OK_200
                        : local   ? httplib::InternalServerError_500
                                  : httplib::Forbidden_403;
      response.set_content(body.value_or(std::string(body.status().message())),
                           body.ok() ? type : "text/plain");
    });
  }

  // Without the optimiser and the environments, which are most of its size.
  void Snapshot(const v1::Checkpoint& state) {
    auto light = std::make_shared<v1::Checkpoint>();
    *light->mutable_bundle() = state.bundle();
    *light->add_plans() = *state.plans().rbegin();
    *light->mutable_curricula() = state.curricula();
    *light->mutable_evaluation() = state.evaluation();
    light->set_command(state.command());
    light->set_updates(state.updates());
    snapshot_s_ = SteadySeconds();
    const absl::MutexLock lock(mutex_);
    state_ = std::move(light);
  }

  std::shared_ptr<const v1::Checkpoint> State() {
    const absl::MutexLock lock(mutex_);
    return state_;
  }

  Json Data() {
    Json data = {{"kind", "run"},
                 {"name", name_},
                 {"state", StateJson(*State())},
                 {"actors", Json::array()}};
    for (const ActorInfo& actor : exchange_.Status().actors) {
      data["actors"].push_back(
          {{"name", actor.name}, {"threads", actor.threads}, {"results", actor.results}});
    }
    const absl::MutexLock lock(mutex_);
    data["curves"] = curves_.ToJson();
    return data;
  }

  absl::StatusOr<std::string> Animation() {
    const auto state = State();
    ABSL_ASSIGN_OR_RETURN(const auto policy, MakePolicy(*state, interface_, LatestWeights(*state)));
    ABSL_ASSIGN_OR_RETURN(const Json animation, AnimationJson(*policy));
    return Dump(animation);
  }

  const std::string name_;
  const v1::PolicyInterface& interface_;
  const WorkExchange& exchange_;
  absl::Mutex mutex_;
  Curves curves_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<const v1::Checkpoint> state_ ABSL_GUARDED_BY(mutex_);
  double snapshot_s_ = 0;
  httplib::Server http_;
  int port_ = -1;
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<LivePage>> LivePage::Start(const Path& run,
                                                          const v1::Checkpoint& state,
                                                          const v1::PolicyInterface& interface,
                                                          const WorkExchange& exchange) {
  auto server = std::make_unique<Server>(run, state, interface, exchange);
  if (!server->listening()) return absl::UnavailableError("no free port for the live page");
  return server;
}

}  // namespace stride
