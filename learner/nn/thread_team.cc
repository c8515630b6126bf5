#include "learner/nn/thread_team.h"

#include <ATen/Parallel.h>
#include <ATen/core/LegacyTypeDispatch.h>

#include <exception>
#include <vector>

namespace stride {
ThreadTeam::ThreadTeam(int threads)
    : helpers_(threads - 1, /*numa_node_id=*/-1, at::init_num_threads) {}

void ThreadTeam::Run(size_t count, const std::function<void(int)>& job) {
  std::vector<std::exception_ptr> errors(count);
  const auto guarded = [&](int i) {
    const at::AutoDispatchBelowADInplaceOrView no_autograd;
    try {
      job(i);
    } catch (...) {
      errors[i] = std::current_exception();
    }
  };
  for (int i = static_cast<int>(count) - 1; i >= 0; --i) {
    if (i > 0 && helpers_.size() > 0) {
      helpers_.run([&guarded, i] { guarded(i); });
    } else {
      guarded(i);
    }
  }
  helpers_.waitWorkComplete();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}
}  // namespace stride
