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
  UpdateStats Stats() const;

 private:
  // One thread's share of every minibatch. A GPU has one part.
  struct Part {
    MlpPass actor, critic;
    // The critic again, for batches of varying size, which would move a recording's buffers.
    MlpPass estimator;
  };

  // The first row of a part of a minibatch.
  int64_t FirstRow(int minibatch, size_t part) const;
  at::Tensor Rows(const at::Tensor& tensor, int minibatch, int part) const;
  double MinibatchRows(int minibatch) const;

  // Returns them on the host.
  at::Tensor EstimateValues(const at::Tensor& inputs);
  // In the pieces that training uses, so that a policy that has not moved has a KL of exactly zero.
  void NoteStartPolicy();

  void PassOnRate();
  void ComputeActorGradient(int m, int p, bool measure);
  void ComputeCriticGradient(int m, int p, bool measure);
  void Step(MlpPass Part::* pass, Optimizer* optimizer);
  void RunEpoch(bool actor_learns, bool adapt, bool measure);

  const v1::Task& task_;
  const v1::Ppo& config_;
  ActorCritic& networks_;
  const c10::Device device_;
  const bool doubled_;
  Samples samples_;
  const at::Tensor mirror_matrix_;
  const PolicyTargets targets_;
  // Between the starting policy's means at the steps before and after each sample.
  const at::Tensor midpoints_;
  // The plan, as scalars on the device, where a recording finds it.
  const at::Tensor rate_, anneal_factor_, entropy_weight_, max_log_std_;
  // [minibatch][part][Measure]
  at::Tensor measures_;
  std::vector<Part> parts_;
  ThreadTeam team_;
  Recorder recorder_;
  SideStream critic_stream_, loss_stream_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_EPOCHS_H_
