#include "learner/nn/compute.h"

#include <ATen/Context.h>

namespace stride {

absl::StatusOr<v1::Compute> ResolveCompute(v1::Compute compute) {
  const bool cuda = compute.device() == "cuda";
  if (cuda && !at::hasCUDA()) {
    return absl::FailedPreconditionError(
        "--device cuda: this build of LibTorch has no CUDA, or there is no GPU. "
        "docs/install.md says how to build with STRIDE_CUDA=1");
  }
  if (compute.precision().empty()) {
    // Without instructions for it, bfloat16 is slower than float32.
    compute.set_precision(cuda || __builtin_cpu_supports("avx512bf16") ? "bfloat16" : "float32");
  }
  if (!cuda && compute.precision() == "bfloat16" && !__builtin_cpu_supports("avx512bw")) {
    return absl::FailedPreconditionError("this CPU cannot do bfloat16; add --precision float32");
  }
  return compute;
}

}  // namespace stride
