#ifndef STRIDE_LEARNER_NN_RECORDER_H_
#define STRIDE_LEARNER_NN_RECORDER_H_

#include <functional>
#include <map>

#include "learner/nn/side_stream.h"

namespace stride {

// Runs jobs that repeat. On a GPU it records each as a CUDA graph, since launching a small kernel
// takes longer than running it. Use one at a time: some versions of LibTorch free cuBLAS's
// workspace along with any graph.
class Recorder {
 public:
  explicit Recorder(c10::Device device) : device_(device), stream_(device) {}

  // A CPU calls `job` every time; a GPU replays the kernels of the first job with this `key`. So a
  // job must take all that varies from tensors that stay in place, leave its results in such
  // tensors, read nothing back, and join the side streams that it uses.
  void Run(int key, const std::function<void()>& job);

 private:
  c10::Device device_;
  // The default stream cannot be recorded.
  SideStream stream_;
  std::map<int, std::function<void()>> replays_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_RECORDER_H_
