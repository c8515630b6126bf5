#ifndef STRIDE_SERVICES_REPORTS_LIVE_PAGE_H_
#define STRIDE_SERVICES_REPORTS_LIVE_PAGE_H_

#include <memory>
#include <string>

#include "learner/trainer.h"

namespace stride {

// Serves a run's page on a free loopback port while it trains.
class LivePage : public TrainingObserver {
 public:
  // The interface and the exchange must outlive it.
  static absl::StatusOr<std::unique_ptr<LivePage>> Start(const Path& run,
                                                         const v1::Checkpoint& state,
                                                         const v1::PolicyInterface& interface,
                                                         const WorkExchange& exchange);
  virtual std::string url() const = 0;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_REPORTS_LIVE_PAGE_H_
