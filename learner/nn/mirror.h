#ifndef STRIDE_LEARNER_NN_MIRROR_H_
#define STRIDE_LEARNER_NN_MIRROR_H_

#include <ATen/core/Tensor.h>

#include "learner/nn/tensors.h"
#include "stride/v1/rollout.pb.h"

namespace stride {

// A mirror map on a device.
class Mirror {
 public:
  Mirror(const v1::MirrorMap& map, c10::Device device)
      : sources_(Borrow(View(map.sources())).clone().to(device)),
        signs_(TensorOf(map.signs()).to(device)) {}

  int64_t size() const { return signs_.numel(); }

  // signs * values[sources], along the last dimension.
  at::Tensor Of(const at::Tensor& values) const {
    return values.index_select(values.dim() - 1, sources_).mul_(signs_);
  }

 private:
  at::Tensor sources_, signs_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_MIRROR_H_
