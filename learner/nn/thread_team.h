#ifndef STRIDE_LEARNER_NN_THREAD_TEAM_H_
#define STRIDE_LEARNER_NN_THREAD_TEAM_H_

#include <c10/core/thread_pool.h>

#include <functional>

namespace stride {
// The calling thread and a few others, each of which runs LibTorch single-threaded.
class ThreadTeam {
 public:
  explicit ThreadTeam(int threads);

  int size() const { return static_cast<int>(helpers_.size()) + 1; }

  // Runs job(0, thread) to job(count - 1, thread) without autograd, each on whichever thread is
  // free, and waits for them. Rethrows what the first of them threw.
  void Run(int count, const std::function<void(int, int)>& job);
  // The CPU time of the other threads since the last call.
  double TakeHelpersCpuS() { return helpers_cpu_s_.exchange(0); }

 private:
  c10::ThreadPool helpers_;
  std::atomic<double> helpers_cpu_s_ = 0;
};
}  // namespace stride

#endif  // STRIDE_LEARNER_NN_THREAD_TEAM_H_
