#include "learner/nn/matmul_floor.h"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include "common/clock.h"
#include "common/task/task.h"
#include "learner/nn/actor_critic.h"
#include "learner/nn/recorder.h"

namespace stride {

double MatmulFloorS(const v1::Checkpoint& state, const v1::TensorSpec& shape) {
  constexpr int kRepeats = 20;
  at::set_num_threads(1);
  const v1::Task& task = state.bundle().task();
  const at::TensorOptions working = WorkingOptions(state.compute());
  const int64_t steps = BatchSteps(task) / task.ppo().minibatches();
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
  for (const std::vector<int>& widths : {ActorWidths(task, shape), CriticWidths(task, shape)}) {
    for (size_t i = 1; i < widths.size(); ++i) {
      const at::Tensor x =
          (i > 1 ? at::empty({rows, widths[i - 1]}, working) : NewOperand(rows, widths[0], working))
              .zero_();
      const at::Tensor y = at::zeros({rows, widths[i]}, working);
      const at::Tensor w = at::zeros({widths[i - 1], widths[i]}, working);
      const double backward_s =
          time_s(x.t(), y, w.to(at::kFloat)) + (i > 1 ? time_s(y, w.t(), x) : 0);
      total_s += (task.ppo().epochs() + 1) * time_s(x, w, y) + task.ppo().epochs() * backward_s;
    }
  }
  return total_s / static_cast<double>(steps);
}

}  // namespace stride
