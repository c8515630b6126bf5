#include "services/experiments/sweep_page.h"

#include <algorithm>
#include <limits>

#include "services/reports/curves.h"

namespace stride {

absl::StatusOr<std::unique_ptr<SweepPage>> SweepPage::Start(const std::string& name,
                                                            std::span<const Sweep::Run> runs) {
  std::unique_ptr<SweepPage> page(new SweepPage(name, runs));
  ABSL_ASSIGN_OR_RETURN(page->server_,
                        PageServer::Start({std::bind_front(&SweepPage::Data, page.get())}));
  return page;
}

SweepPage::SweepPage(std::string name, std::span<const Sweep::Run> runs)
    : name_(std::move(name)),
      runs_(runs),
      progress_{.runs = std::vector<SweepProgress::Run>(runs.size())},
      curves_(runs.size(), {0, Json::object()}) {}

void SweepPage::Update(const SweepProgress& progress) {
  const absl::MutexLock lock(mutex_);
  progress_ = progress;
}

Json SweepPage::Data() {
  const absl::MutexLock lock(mutex_);
  const bool trains = std::ranges::any_of(progress_.runs, [](const SweepProgress::Run& run) {
    return run.state == "training" || run.state == "waiting";
  });
  Json data = {{"kind", "sweep"},
               {"name", name_},
               {"live",
                {{"phase", trains ? "training" : "comparing"},
                 {"steps", progress_.steps},
                 {"total_steps", progress_.total_steps},
                 {"steps_per_s", progress_.steps_per_s}}}};
  for (size_t i = 0; i < runs_.size(); ++i) {
    const auto& [state, steps] = progress_.runs[i];
    auto& [read_at, curves] = curves_[i];
    if (std::exchange(read_at, steps) != steps) {
      const Json all = Curves::Of(runs_[i].folder, std::numeric_limits<int64_t>::max()).ToJson();
      for (const auto& [name, values] : all.items()) {
        if (name == "steps" || name == "reward" || name == "tracking" ||
            name == "episode_length_s" || name.starts_with("level/"))
          curves[name] = values;
      }
    }
    data["runs"].push_back({{"variant", runs_[i].variant->name},
                            {"seed", runs_[i].seed},
                            {"state", state},
                            {"steps", steps},
                            {"total_steps", runs_[i].variant->steps},
                            {"curves", curves}});
  }
  return data;
}

}  // namespace stride
