#ifndef STRIDE_LEARNER_NN_EPOCHS_H_
#define STRIDE_LEARNER_NN_EPOCHS_H_

#include <vector>

#include "learner/nn/actor_critic.h"
#include "learner/nn/loss.h"
#include "learner/nn/recorder.h"
#include "learner/nn/samples.h"
#include "learner/nn/thread_team.h"
#include "learner/ppo/algorithm.h"

namespace stride {

// Into how many blocks a CPU cuts a minibatch. Each is two jobs, for the actor and the critic.
int BlocksOf(const v1::Task& task);

// PPO's passes over one batch, on the networks' device. `task` and `networks` must outlive it.
class Epochs {
 public:
  // What varies from update to update.
  struct Plan {
    // The actor's first; the per-minibatch rule moves it from there.
    double rate;
    double anneal_factor, max_std;
    bool actor_learns;
  };

  Epochs(const v1::Task& task, const v1::TensorSpec& shape, const v1::Compute& compute,
         ActorCritic* networks);

  // Lays the samples out in the update's shuffled order, so that every minibatch is a plain slice.
  // Waits for the device once, for the critic's values.
  void Load(Batch* batch, int64_t update);
  // Trains the networks on them. Reads nothing back from the device.
  void Run(const Plan& plan);
  // The last epoch's losses and KL, and its last rate. Waits for the device.
  UpdateStats Stats();

 private:
  // A thread's own.
  struct Passes {
    MlpPass actor, critic;
    // The critic again, for batches of varying size, which would move a recording's buffers.
    MlpPass estimator;
  };
  // Of one block of a minibatch.
  struct Gradient {
    explicit Gradient(const Mlp& mlp)
        : flat(mlp.parameters().new_zeros(mlp.parameters().sizes())),
          layers(mlp.layout().Split(flat)) {}

    at::Tensor flat;
    MlpLayout::Layers layers;
  };

  int64_t FirstRow(int minibatch, int block) const;
  at::Tensor Rows(const at::Tensor& tensor, int minibatch, int block) const;
  double MinibatchRows(int minibatch) const;

  // Returns them on the host.
  at::Tensor EstimateValues(const at::Tensor& inputs);
  // In the pieces that training uses, so that a policy that has not moved has a KL of exactly zero.
  void NoteStartPolicy();

  void PassOnRate();
  void ComputeActorGradient(int m, int b, MlpPass& pass, bool measure);
  void ComputeCriticGradient(int m, int b, MlpPass& pass, bool measure);
  // Adds every block's gradients to the first's.
  void SumGradients();
  void RunEpoch(bool actor_learns, bool adapt, bool measure);

  const v1::Task& task_;
  const v1::Ppo& config_;
  ActorCritic& networks_;
  const c10::Device device_;
  const bool doubled_;
  // Of a minibatch. Their number and the order of their sum depend on the task alone, so that the
  // weights do not depend on the threads.
  const int blocks_;
  Samples samples_;
  const at::Tensor mirror_matrix_;
  const PolicyTargets targets_;
  // Between the starting policy's means at the steps before and after each sample.
  const at::Tensor midpoints_;
  // The plan, as scalars on the device, where a recording finds it.
  const at::Tensor rate_, anneal_factor_, entropy_weight_, max_log_std_;
  // [minibatch][block][Measure]
  at::Tensor measures_;
  std::vector<Gradient> actor_gradients_, critic_gradients_;
  std::vector<Passes> passes_;
  ThreadTeam team_;
  Recorder recorder_;
  SideStream critic_stream_, loss_stream_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_EPOCHS_H_
