#ifndef STRIDE_DEPLOY_DRIVE_REAL_TIME_H_
#define STRIDE_DEPLOY_DRIVE_REAL_TIME_H_

#include <sched.h>

#include <array>
#include <cstdint>
#include <string>

namespace stride {

// Gives this thread real-time priority for its own lifetime, where that is allowed. Threads that
// are started meanwhile keep it.
class RealTimePriority {
 public:
  explicit RealTimePriority(int priority);
  RealTimePriority(const RealTimePriority&) = delete;
  ~RealTimePriority();
  bool granted() const { return granted_; }

 private:
  int policy_ = SCHED_OTHER;
  sched_param before_{};
  bool granted_ = false;
};

// Paces a loop by SteadySeconds, and counts how late it wakes.
class Metronome {
 public:
  explicit Metronome(double period_s);

  // Sleeps until the next beat, and returns the time. Beats that were missed are not made up.
  double Wait();

  // The lateness that this share of the beats stayed within, to 10 µs.
  double LatenessS(double share) const;
  // Such as "4012 steps, late by 20 us at the median, ...".
  std::string Summary() const;

 private:
  static constexpr double kBinS = 1e-5;

  const double period_s_;
  double due_s_, worst_s_ = 0;
  int64_t beats_ = 0, missed_ = 0;
  std::array<int64_t, 1000> histogram_{};
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVE_REAL_TIME_H_
