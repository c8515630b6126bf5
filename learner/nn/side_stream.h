#ifndef STRIDE_LEARNER_NN_SIDE_STREAM_H_
#define STRIDE_LEARNER_NN_SIDE_STREAM_H_

#include <c10/core/Stream.h>

#include <functional>
#include <optional>

namespace stride {

// A second queue of kernels on a GPU, which one small kernel at a time would leave nearly idle.
// On a CPU, jobs simply run when they are given.
class SideStream {
 public:
  explicit SideStream(c10::Device device);

  // The job's kernels follow those queued so far, and run beside those queued next. Until Join,
  // the caller must not change or free a tensor that the job uses, nor read one that it writes.
  void Run(const std::function<void()>& job) const;
  // The kernels queued next follow those of every job. The calling thread does not wait.
  void Join() const;

 private:
  std::optional<c10::Stream> stream_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_SIDE_STREAM_H_
