#include "deploy/drive/real_time.h"

#include <pthread.h>

#include <algorithm>
#include <cerrno>
#include <cmath>

#include "absl/strings/str_format.h"
#include "common/clock.h"

namespace stride {

RealTimePriority::RealTimePriority(int priority) {
  pthread_getschedparam(pthread_self(), &policy_, &before_);
  const sched_param wanted{.sched_priority = priority};
  granted_ = pthread_setschedparam(pthread_self(), SCHED_FIFO, &wanted) == 0;
}

RealTimePriority::~RealTimePriority() { pthread_setschedparam(pthread_self(), policy_, &before_); }

Metronome::Metronome(double period_s) : period_s_(period_s), due_s_(SteadySeconds()) {}

double Metronome::Wait() {
  due_s_ += period_s_;
  const timespec due{static_cast<time_t>(due_s_), static_cast<int64_t>(1e9 * std::fmod(due_s_, 1))};
  while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, nullptr) == EINTR) {
  }
  const double now_s = SteadySeconds(), late_s = std::max(0.0, now_s - due_s_);
  const double missed = std::floor(late_s / period_s_);
  due_s_ += missed * period_s_;
  missed_ += static_cast<int64_t>(missed);
  ++beats_;
  ++histogram_[std::min(static_cast<size_t>(late_s / kBinS), histogram_.size() - 1)];
  worst_s_ = std::max(worst_s_, late_s);
  return now_s;
}

double Metronome::LatenessS(double share) const {
  double beats = 0;
  for (size_t bin = 0; bin + 1 < histogram_.size(); ++bin) {
    beats += static_cast<double>(histogram_[bin]);
    if (beats >= share * static_cast<double>(beats_))
      return std::min(worst_s_, static_cast<double>(bin + 1) * kBinS);
  }
  return worst_s_;
}

std::string Metronome::Summary() const {
  return absl::StrFormat(
      "%d steps at %.0f Hz, %d missed; late by %.0f us at the median, %.0f us at the 99th "
      "percentile "
      "and %.0f us at worst",
      beats_, 1 / period_s_, missed_, 1e6 * LatenessS(0.5), 1e6 * LatenessS(0.99), 1e6 * worst_s_);
}

}  // namespace stride
