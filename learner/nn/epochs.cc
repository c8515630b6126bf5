#include "learner/nn/epochs.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/where.h>
#include <ATen/ops/zeros.h>

#include <cmath>
#include <numeric>

#include "common/task/task.h"
#include "learner/nn/cpu_loss.h"
#include "learner/nn/tensors.h"
#include "learner/ppo/schedule.h"

namespace stride {

namespace {

constexpr int kValueBlockRows = 256;

enum Measure { kSurrogate, kValueLoss, kKl, kMeasures };
// The recorder's keys. Epochs are of four kinds.
enum Job { kStartJob, kEpochJobs };

}  // namespace

int BlocksOf(const v1::Task& task) {
  // A block this large fills a core's cache, and repays the sum of its gradient.
  constexpr int64_t kLeastRows = 256, kMostBlocks = 32;
  const int64_t rows = BatchSteps(task) / task.ppo().minibatches() *
                       (task.ppo().mirror() == v1::MIRROR_AUGMENT ? 2 : 1);
  return static_cast<int>(std::clamp<int64_t>(rows / kLeastRows, 1, kMostBlocks));
}

Epochs::Epochs(const v1::Task& task, const v1::TensorSpec& shape, const v1::Compute& compute,
               ActorCritic* networks)
    : task_(task),
      config_(task.ppo()),
      networks_(*networks),
      device_(compute.device()),
      doubled_(config_.mirror() == v1::MIRROR_AUGMENT),
      blocks_(device_.is_cpu() ? BlocksOf(task) : 1),
      samples_(shape, BatchSteps(task),
               doubled_                                  ? Samples::Form::kDoubled
               : IsFolded(task, WorkingOptions(compute)) ? Samples::Form::kFolded
                                                         : Samples::Form::kPlain,
               WorkingOptions(compute)),
      mirror_matrix_(
          Mirror(shape.action_mirror(), device_).Of(at::eye(samples_.actions().size(1), device_))),
      targets_{.actions = samples_.actions(),
               .advantages = samples_.advantages(),
               .start_means = samples_.actions().clone(),
               .start_log_std = networks_.log_std().clone(),
               .start_log_probabilities = samples_.advantages().clone()},
      midpoints_(samples_.actions().clone()),
      rate_(at::zeros({}, at::device(device_).dtype(at::kDouble))),
      anneal_factor_(rate_.clone()),
      entropy_weight_(rate_.clone()),
      max_log_std_(at::zeros({}, device_)),
      team_(device_.is_cpu() ? std::min(compute.threads(), 2 * blocks_) : 1),
      recorder_(device_),
      critic_stream_(device_),
      loss_stream_(device_) {
  for (int b = 0; b < blocks_; ++b) {
    actor_gradients_.emplace_back(networks_.actor());
    critic_gradients_.emplace_back(networks_.critic());
  }
  for (int thread = 0; thread < team_.size(); ++thread)
    passes_.push_back(
        {MlpPass(networks_.actor()), MlpPass(networks_.critic()), MlpPass(networks_.critic())});
  measures_ = at::zeros({config_.minibatches(), blocks_, kMeasures}, device_);
}

int64_t Epochs::FirstRow(int minibatch, int block) const {
  return (1 + doubled_) *
         (BatchSteps(task_) * (minibatch * blocks_ + block) / (config_.minibatches() * blocks_));
}

at::Tensor Epochs::Rows(const at::Tensor& tensor, int minibatch, int block) const {
  return tensor.slice(0, FirstRow(minibatch, block), FirstRow(minibatch, block + 1));
}

double Epochs::MinibatchRows(int minibatch) const {
  return static_cast<double>(FirstRow(minibatch + 1, 0) - FirstRow(minibatch, 0));
}

at::Tensor Epochs::EstimateValues(const at::Tensor& inputs) {
  // A block fits a CPU's cache.
  const int64_t rows = inputs.size(0), block = device_.is_cpu() ? kValueBlockRows : rows;
  const at::Tensor values = at::empty({rows, 1});
  team_.Run(rows / block, [&](int b, int thread) {
    values.narrow(0, b * block, block)
        .copy_(passes_[thread].estimator.Forward(inputs.narrow(0, b * block, block)));
  });
  return values;
}

void Epochs::NoteStartPolicy() {
  targets_.start_log_std.copy_(networks_.log_std());
  team_.Run(config_.minibatches() * blocks_, [&](int job, int thread) {
    const int m = job / blocks_, b = job % blocks_;
    const at::Tensor& means = passes_[thread].actor.Forward(Rows(samples_.inputs(), m, b));
    Rows(targets_.start_means, m, b).copy_(means);
    const at::Tensor actions = Rows(targets_.actions, m, b),
                     out = Rows(targets_.start_log_probabilities, m, b);
    if (device_.is_cpu()) return WriteLogProbabilities(actions, means, targets_.start_log_std, out);
    out.copy_(LogProbabilities(actions, means, targets_.start_log_std));
  });
}

void Epochs::Load(Batch* batch, int64_t update) {
  std::vector<int> order(batch->steps());
  std::iota(order.begin(), order.end(), 0);
  Random(task_.seed(), Stream::kShuffle, update).Shuffle(std::span(order));
  const at::Tensor values = EstimateValues(samples_.LoadFrames(
      *batch, order, networks_.ActorNormalizer(), networks_.CriticNormalizer(), kValueBlockRows));
  // A GPU does this while the host works out the advantages.
  recorder_.Run(kStartJob, [&] { NoteStartPolicy(); });
  batch->SetValues(SpanOf(values));
  samples_.LoadScalars(*batch, order);
  // The batch was collected by an older policy than the one that this update starts from.
  targets_.advantages
      .mul_(LagWeights(targets_.start_log_probabilities, samples_.log_probabilities(),
                       config_.max_lag_weight()))
      .mul_(samples_.valid());
  if (config_.smoothness() == 0) return;
  midpoints_.zero_();
  for (const std::vector<int>& rows : batch->NeighboursOf(order, 1 + doubled_))
    midpoints_.add_(targets_.start_means.index_select(0, Borrow(std::span(rows)).to(device_)), 0.5);
}

void Epochs::PassOnRate() {
  networks_.actor_optimizer().SetRate(rate_);
  if (!config_.has_critic_learning_rate()) networks_.critic_optimizer().SetRate(rate_);
}

void Epochs::ComputeActorGradient(int m, int b, MlpPass& pass, bool measure) {
  const at::Tensor& means = pass.Forward(Rows(samples_.inputs(), m, b));
  const PolicyTargets targets{Rows(targets_.actions, m, b), Rows(targets_.advantages, m, b),
                              Rows(targets_.start_means, m, b), targets_.start_log_std,
                              Rows(targets_.start_log_probabilities, m, b)};
  const at::Tensor &log_std_gradient = actor_gradients_[b].layers.extras,
                   measures = measures_[m][b];
  // A side stream may use it until the end.
  std::optional<PolicyLoss> loss;
  at::Tensor gradient;
  if (device_.is_cpu()) {
    gradient = at::empty(means.sizes());
    const auto [surrogate, kl] =
        FusedPolicyLoss(means, networks_.log_std(), targets, config_.clip(), MinibatchRows(m),
                        *entropy_weight_.data_ptr<double>(), gradient, log_std_gradient);
    SpanOf(measures)[kSurrogate] = surrogate;
    SpanOf(measures)[kKl] = kl;
  } else {
    loss.emplace(means, networks_.log_std(), targets, config_.clip(), MinibatchRows(m));
    loss_stream_.Run([&] {
      log_std_gradient.copy_(loss->LogStdGradient(entropy_weight_));
      if (!measure) return;
      measures[kSurrogate].copy_(loss->Surrogate());
      measures[kKl].copy_(loss->Kl());
    });
    gradient = loss->MeansGradient();
  }
  if (config_.smoothness() > 0) {
    const double limit = config_.smoothness_limit();
    gradient.add_(means.sub(Rows(midpoints_, m, b)).clamp_(-limit, limit),
                  config_.smoothness() / MinibatchRows(m));
  }
  if (doubled_) {
    AddMirrorGradient(means, mirror_matrix_, config_.mirror_loss(), MinibatchRows(m), gradient);
  }
  pass.Backward(gradient, actor_gradients_[b].layers);
  loss_stream_.Join();
}

void Epochs::ComputeCriticGradient(int m, int b, MlpPass& pass, bool measure) {
  const ValueLoss loss = SquaredValueLoss(
      pass.Forward(Rows(samples_.critic_inputs(), m, b)).squeeze(1), Rows(samples_.returns(), m, b),
      Rows(samples_.values(), m, b), Rows(samples_.valid(), m, b),
      config_.clip_value() ? config_.clip() : 0, MinibatchRows(m));
  pass.Backward(loss.gradient.unsqueeze(1), critic_gradients_[b].layers);
  if (measure) measures_[m][b][kValueLoss].copy_(loss.loss);
}

void Epochs::SumGradients() {
  // How the parameters are shared out changes no sum.
  const int shares = blocks_ == 1 ? 0 : std::max(1, team_.size() / 2);
  team_.Run(2 * shares, [&](int job, int /*thread*/) {
    const std::vector<Gradient>& blocks = job < shares ? actor_gradients_ : critic_gradients_;
    const int64_t size = blocks[0].flat.numel(), first = size * (job % shares) / shares,
                  end = size * (job % shares + 1) / shares;
    const at::Tensor sum = blocks[0].flat.slice(0, first, end);
    for (const Gradient& block : std::span(blocks).subspan(1))
      sum.add_(block.flat.slice(0, first, end));
  });
}

void Epochs::RunEpoch(bool actor_learns, bool adapt, bool measure) {
  for (int m = 0; m < config_.minibatches(); ++m) {
    team_.Run(2 * blocks_, [&](int job, int thread) {
      if (job % 2 == 0)
        critic_stream_.Run(
            [&] { ComputeCriticGradient(m, job / 2, passes_[thread].critic, measure); });
      if (job % 2 == 1) ComputeActorGradient(m, job / 2, passes_[thread].actor, measure);
    });
    SumGradients();
    if (adapt) {
      const at::Tensor kl = measures_[m].select(1, kKl).sum(at::kDouble);
      rate_.copy_(AdaptRate(config_.adaptation(), rate_, kl, anneal_factor_,
                            [](const auto&... arguments) { return at::where(arguments...); }));
      PassOnRate();
    }
    team_.Run(2, [&](int job, int /*thread*/) {
      if (job == 1) {
        critic_stream_.Run([&] {
          networks_.critic_optimizer().Step(critic_gradients_[0].flat, config_.max_gradient_norm());
        });
        return;
      }
      if (actor_learns)
        networks_.actor_optimizer().Step(actor_gradients_[0].flat, config_.max_gradient_norm());
      networks_.log_std().clamp_min_(std::log(task_.networks().min_std())).clamp_max_(max_log_std_);
    });
    critic_stream_.Join();
  }
}

void Epochs::Run(const Plan& plan) {
  anneal_factor_.fill_(plan.anneal_factor);
  entropy_weight_.fill_(config_.entropy() * plan.anneal_factor);
  max_log_std_.fill_(std::log(plan.max_std));
  if (config_.has_critic_learning_rate()) {
    networks_.critic_optimizer().SetRate(anneal_factor_.mul(config_.critic_learning_rate()));
  }
  rate_.fill_(plan.rate);
  PassOnRate();
  const bool adapt =
      plan.actor_learns && config_.adaptation().rule() == v1::RATE_RULE_PER_MINIBATCH;
  for (int epoch = 1; epoch <= config_.epochs(); ++epoch) {
    const bool measure = adapt || epoch == config_.epochs();
    recorder_.Run(kEpochJobs + 2 * plan.actor_learns + measure,
                  [&] { RunEpoch(plan.actor_learns, adapt, measure); });
  }
}

UpdateStats Epochs::Stats() {
  const at::Tensor minibatches = measures_.cpu().sum(1, /*keepdim=*/false, at::kDouble);
  const auto measures = minibatches.accessor<double, 2>();
  UpdateStats stats;
  for (int m = 0; m < config_.minibatches(); ++m) {
    stats.policy_loss += measures[m][kSurrogate] / config_.minibatches();
    stats.value_loss += measures[m][kValueLoss] / config_.minibatches();
    stats.kl += measures[m][kKl] / config_.minibatches();
  }
  stats.learning_rate = rate_.item<double>();
  stats.helpers_cpu_s = team_.TakeHelpersCpuS();
  return stats;
}

}  // namespace stride
