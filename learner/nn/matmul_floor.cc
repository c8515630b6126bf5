#include "learner/nn/matmul_floor.h"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include "common/clock.h"
#include "common/task/task.h"
#include "learner/nn/epochs.h"
#include "learner/nn/recorder.h"

namespace stride {

double MatmulFloorS(const v1::Checkpoint& state, const v1::TensorSpec& shape) {
  constexpr int kRepeats = 20;
  at::set_num_threads(1);
  const v1::Task& task = state.bundle().task();
  const at::TensorOptions working = WorkingOptions(state.compute());
  const int64_t steps = BatchSteps(task) / task.ppo().minibatches() /
                        (working.device().is_cpu() ? BlocksOf(task) : 1);
  const int64_t rows = steps * (task.ppo().mirror() == v1::MIRROR_AUGMENT ? 2 : 1);
  Products products;
  Recorder recorder(working.device());
  int shapes = 0;
  const auto time_s = [&](const at::Tensor& a, const at::Tensor& b, const at::Tensor& out) {
    const auto repeat = [&, key = shapes++] {
      recorder.Run(key, [&] {
        for (int i = 0; i < kRepeats; ++i) products.Multiply(a, b, out);
      });
      out[0][0].item<float>();  // Waits for a GPU.
    };
    repeat();
    const double start_s = SteadySeconds();
    repeat();
    return (SteadySeconds() - start_s) / kRepeats;
  };
  double total_s = 0;
  const ActorCritic networks(task, shape, working);
  for (const Mlp* mlp : {&networks.actor(), &networks.critic()}) {
    for (int i = 0; i < mlp->layout().layers(); ++i) {
      for (const at::Tensor& matrix : mlp->layers().weights[i]) {
        const at::Tensor w = matrix.to(working), y = at::zeros({rows, w.size(1)}, working);
        const at::Tensor x =
            (i > 0 ? at::empty({rows, w.size(0)}, working) : NewOperand(rows, w.size(0), working))
                .zero_();
        if (w.numel() == 0) continue;
        const double backward_s = time_s(x.t(), y, matrix) + (i > 0 ? time_s(y, w.t(), x) : 0);
        total_s += (task.ppo().epochs() + 1) * time_s(x, w, y) + task.ppo().epochs() * backward_s;
      }
    }
  }
  return total_s / static_cast<double>(steps);
}

}  // namespace stride
