// Clocks for reports and time-outs. Nothing that shapes training may read them.
#ifndef STRIDE_COMMON_CLOCK_H_
#define STRIDE_COMMON_CLOCK_H_

#include <chrono>
#include <ctime>

namespace stride {

inline double ClockSeconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

inline double SteadySeconds() { return ClockSeconds(CLOCK_MONOTONIC); }
inline double ThreadCpuSeconds() { return ClockSeconds(CLOCK_THREAD_CPUTIME_ID); }
inline double ProcessCpuSeconds() { return ClockSeconds(CLOCK_PROCESS_CPUTIME_ID); }

using Seconds = std::chrono::duration<double>;

// Adds its own lifetime to a total.
class ScopedTimer {
 public:
  explicit ScopedTimer(double* total_s) : total_s_(total_s) {}
  ScopedTimer(const ScopedTimer&) = delete;
  ~ScopedTimer() { *total_s_ += SteadySeconds() - start_s_; }

 private:
  double* total_s_;
  double start_s_ = SteadySeconds();
};

}  // namespace stride

#endif  // STRIDE_COMMON_CLOCK_H_
