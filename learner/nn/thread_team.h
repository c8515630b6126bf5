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

  // Runs job(0) to job(count - 1) without autograd, side by side if there are threads for it, and
  // waits for them. Rethrows what the first of them threw.
  void Run(size_t count, const std::function<void(int)>& job);

 private:
  c10::ThreadPool helpers_;
};
}  // namespace stride

#endif  // STRIDE_LEARNER_NN_THREAD_TEAM_H_
