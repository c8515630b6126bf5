#include "learner/nn/recorder.h"

#include <memory>

#ifdef STRIDE_CUDA
#include <ATen/cuda/CUDAGraph.h>
#endif

namespace stride {

namespace {

// Calls `job` without running its kernels, and returns what runs them.
std::function<void()> Record([[maybe_unused]] const std::function<void()>& job) {
#ifdef STRIDE_CUDA
  const auto graph = std::make_shared<at::cuda::CUDAGraph>();
  graph->capture_begin();
  job();
  graph->capture_end();
  return [graph] { graph->replay(); };
#else
  TORCH_CHECK(false, "Stride was built against a LibTorch without CUDA");
#endif
}

}  // namespace

void Recorder::Run(int key, const std::function<void()>& job) {
  if (device_.is_cpu()) {
    job();
  } else if (const auto found = replays_.find(key); found != replays_.end()) {
    found->second();
  } else {
    stream_.Run([&] {
      job();  // Also sizes the buffers and loads the kernels, which a recording must find done.
      replays_[key] = Record(job);
    });
    stream_.Join();
  }
}

}  // namespace stride
