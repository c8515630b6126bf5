#ifndef STRIDE_SERVICES_EXPERIMENTS_SWEEP_PAGE_H_
#define STRIDE_SERVICES_EXPERIMENTS_SWEEP_PAGE_H_

#include "absl/synchronization/mutex.h"
#include "services/experiments/side_by_side.h"
#include "services/reports/page_server.h"

namespace stride {

// One page for all the runs of a sweep, while they train.
class SweepPage {
 public:
  // The runs must outlive it.
  static absl::StatusOr<std::unique_ptr<SweepPage>> Start(const std::string& name,
                                                          std::span<const Sweep::Run> runs);

  PageServer& server() { return *server_; }
  void Update(const SweepProgress& progress);

 private:
  SweepPage(std::string name, std::span<const Sweep::Run> runs);
  Json Data();

  const std::string name_;
  const std::span<const Sweep::Run> runs_;
  absl::Mutex mutex_;
  SweepProgress progress_ ABSL_GUARDED_BY(mutex_);
  // For each run, the curves that were read when it had so many steps.
  std::vector<std::pair<int64_t, Json>> curves_ ABSL_GUARDED_BY(mutex_);
  // Last, so that its threads end first.
  std::unique_ptr<PageServer> server_;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_EXPERIMENTS_SWEEP_PAGE_H_
