#include "learner/nn/thread_team.h"

#include <ATen/Parallel.h>
#include <ATen/core/LegacyTypeDispatch.h>

#include <exception>
#include <vector>

#include "common/clock.h"

namespace stride {
ThreadTeam::ThreadTeam(int threads)
    : helpers_(threads - 1, /*numa_node_id=*/-1, at::init_num_threads) {}

void ThreadTeam::Run(int count, const std::function<void(int, int)>& job) {
  std::vector<std::exception_ptr> errors(count);
  std::atomic<int> next = 0;
  const auto work = [&](int thread) {
    const at::AutoDispatchBelowADInplaceOrView no_autograd;
    for (int i = next++; i < count; i = next++) {
      try {
        job(i, thread);
      } catch (...) {
        errors[i] = std::current_exception();
      }
    }
  };
  for (int thread = 1; thread < std::min(size(), count); ++thread) {
    helpers_.run([&, thread] {
      const double start_s = ThreadCpuSeconds();
      work(thread);
      helpers_cpu_s_ += ThreadCpuSeconds() - start_s;
    });
  }
  work(0);
  helpers_.waitWorkComplete();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}
}  // namespace stride
