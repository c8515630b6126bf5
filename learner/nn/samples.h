#ifndef STRIDE_LEARNER_NN_SAMPLES_H_
#define STRIDE_LEARNER_NN_SAMPLES_H_

#include <ATen/core/Tensor.h>

#include <span>
#include <vector>

#include "learner/nn/mirror.h"
#include "learner/nn/mirror_basis.h"
#include "learner/ppo/batch.h"

namespace stride {

// A batch on the device, a row for each sample. Each frame travels there once, and is normalised,
// mirrored and stacked into histories there. The tensors stay in place from batch to batch.
class Samples {
 public:
  // Each sample as it is; followed by its mirror image; or with inputs in their MirrorBasis.
  enum class Form { kPlain, kDoubled, kFolded };

  Samples(const v1::TensorSpec& shape, int64_t steps, Form form, const at::TensorOptions& working);

  // Step i of the batch becomes sample order[i]. Returns the critic's inputs for the states that
  // Batch::SetValues needs, padded to a multiple of `block_rows`.
  at::Tensor LoadFrames(const Batch& batch, std::span<const int> order,
                        const Normalizer& normalizer, const Normalizer& critic_normalizer,
                        int64_t block_rows);
  // After Batch::SetValues.
  void LoadScalars(const Batch& batch, std::span<const int> order);

  // In the working type.
  const at::Tensor& inputs() const { return inputs_; }
  const at::Tensor& critic_inputs() const { return critic_inputs_; }

  const at::Tensor& actions() const { return actions_; }
  // See Batch::Scalars.
  const at::Tensor& log_probabilities() const { return columns_[0]; }
  const at::Tensor& advantages() const { return columns_[1]; }
  const at::Tensor& returns() const { return columns_[2]; }
  const at::Tensor& values() const { return columns_[3]; }
  const at::Tensor& valid() const { return columns_[4]; }

 private:
  // The pieces end to end, as rows of `width`, and then rows of zeros up to a multiple of
  // `block_rows`.
  at::Tensor Upload(const Batch::Pieces& pieces, int64_t width, int64_t block_rows = 1) const;

  // The same on the CPU, normalised and in the basis.
  at::Tensor Fold(const Batch::Pieces& pieces, const MirrorBasis& basis,
                  const Normalizer& normalizer, int64_t block_rows = 1) const;

  const at::TensorOptions working_;
  const Form form_;
  const int copies_;
  const MirrorBasis frame_basis_, critic_basis_;
  const Mirror frame_mirror_, critic_mirror_, action_mirror_;
  const at::Tensor inputs_, critic_inputs_, actions_, scalars_;
  const std::vector<at::Tensor> columns_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_SAMPLES_H_
