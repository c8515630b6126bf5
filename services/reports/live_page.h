#ifndef STRIDE_SERVICES_REPORTS_LIVE_PAGE_H_
#define STRIDE_SERVICES_REPORTS_LIVE_PAGE_H_

#include <memory>
#include <string>

#include "absl/synchronization/mutex.h"
#include "learner/trainer.h"
#include "services/reports/curves.h"
#include "services/reports/page_server.h"

namespace stride {

// A run's page while it trains.
class LivePage final : public TrainingObserver {
 public:
  // The interface and the exchange must outlive it. Training is to end at `last_update`.
  static absl::StatusOr<std::unique_ptr<LivePage>> Start(const Path& run,
                                                         const v1::Checkpoint& state,
                                                         int64_t last_update,
                                                         const v1::PolicyInterface& interface,
                                                         const WorkExchange& exchange);

  std::string url() const { return server_->url(); }
  void OnUpdate(const UpdateReport& report, const v1::Checkpoint& state) override;
  // Training is over, and its report is being written.
  void OnReporting(const v1::Checkpoint& state);
  void End(const v1::Checkpoint& state, const Ending& ending);

 private:
  LivePage(const Path& run, const v1::Checkpoint& state, int64_t last_update,
           const v1::PolicyInterface& interface, const WorkExchange& exchange);

  void Snapshot(const v1::Checkpoint& state);
  Json Data();
  absl::StatusOr<Json> Animation();

  const std::string name_;
  const int64_t last_update_;
  const v1::PolicyInterface& interface_;
  const WorkExchange& exchange_;
  absl::Mutex mutex_;
  Curves curves_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<const v1::Checkpoint> state_ ABSL_GUARDED_BY(mutex_);
  double snapshot_s_ ABSL_GUARDED_BY(mutex_) = 0, steps_per_s_ ABSL_GUARDED_BY(mutex_) = 0;
  bool reporting_ ABSL_GUARDED_BY(mutex_) = false;
  // Last, so that its threads end first.
  std::unique_ptr<PageServer> server_;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_REPORTS_LIVE_PAGE_H_
