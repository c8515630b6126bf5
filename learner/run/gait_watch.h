#ifndef STRIDE_LEARNER_RUN_GAIT_WATCH_H_
#define STRIDE_LEARNER_RUN_GAIT_WATCH_H_

#include <string>

#include "learner/run/update_report.h"

namespace stride {

// Notices when a robot that stays up has settled into something other than walking.
class GaitWatch {
 public:
  explicit GaitWatch(const v1::Task& task);

  // What to tell the user, once for each such spell; or nothing.
  std::string Add(const UpdateReport& report);

 private:
  // The gait of the window that has just been filled; empty for one that is fine, or still falls.
  std::string_view Name() const;
  std::string Explain(std::string_view gait) const;

  const double window_steps_, rate_hz_;
  // Sums over the window, with each term weighted by its batch's steps.
  UpdateReport window_;
  std::string_view gait_;
  int windows_alike_ = 0;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_RUN_GAIT_WATCH_H_
