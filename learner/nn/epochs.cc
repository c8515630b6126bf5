#include "learner/nn/epochs.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/where.h>
#include <ATen/ops/zeros.h>

#include <cmath>
#include <numeric>

#include "common/task/task.h"
#include "learner/nn/tensors.h"
#include "learner/ppo/schedule.h"

namespace stride {

namespace {

constexpr int kValueBlockRows = 256;

enum Measure { kSurrogate, kValueLoss, kKl, kMeasures };
// The recorder's keys. Epochs are of four kinds.
enum Job { kStartJob, kEpochJobs };

}  // namespace

Epochs::Epochs(const v1::Task& task, const v1::TensorSpec& shape, const v1::Compute& compute,
               ActorCritic* networks)
    : task_(task),
      config_(task.ppo()),
      networks_(*networks),
      device_(compute.device()),
      doubled_(config_.mirror() == v1::MIRROR_AUGMENT),
      samples_(shape, BatchSteps(task), doubled_, WorkingOptions(compute)),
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
      team_(device_.is_cpu() ? compute.threads() : 1),
      recorder_(device_),
      critic_stream_(device_),
      loss_stream_(device_) {
  const int64_t parts = std::min<int64_t>(team_.size(), BatchSteps(task) / config_.minibatches());
  for (int i = 0; i < parts; ++i) {
    parts_.push_back(
        {MlpPass(networks_.actor()), MlpPass(networks_.critic()), MlpPass(networks_.critic())});
  }
  measures_ = at::zeros({config_.minibatches(), parts, kMeasures}, device_);
}

int64_t Epochs::FirstRow(int minibatch, size_t part) const {
  const int64_t pieces = config_.minibatches() * parts_.size();
  return (1 + doubled_) * (BatchSteps(task_) * (minibatch * parts_.size() + part) / pieces);
}

at::Tensor Epochs::Rows(const at::Tensor& tensor, int minibatch, int part) const {
  return tensor.slice(0, FirstRow(minibatch, part), FirstRow(minibatch, part + 1));
}

double Epochs::MinibatchRows(int minibatch) const {
  return static_cast<double>(FirstRow(minibatch + 1, 0) - FirstRow(minibatch, 0));
}

at::Tensor Epochs::EstimateValues(const at::Tensor& inputs) {
  // A block fits a CPU's cache.
  const int64_t rows = inputs.size(0), block = device_.is_cpu() ? kValueBlockRows : rows;
  const at::Tensor values = at::empty({rows, 1});
  team_.Run(parts_.size(), [&](int p) {
    for (int64_t row = p * block; row < rows; row += std::ssize(parts_) * block) {
      values.narrow(0, row, block).copy_(parts_[p].estimator.Forward(inputs.narrow(0, row, block)));
    }
  });
  return values;
}

void Epochs::NoteStartPolicy() {
  targets_.start_log_std.copy_(networks_.log_std());
  team_.Run(parts_.size(), [&](int p) {
    for (int m = 0; m < config_.minibatches(); ++m) {
      const at::Tensor& means = parts_[p].actor.Forward(Rows(samples_.inputs(), m, p));
      Rows(targets_.start_means, m, p).copy_(means);
      Rows(targets_.start_log_probabilities, m, p)
          .copy_(LogProbabilities(Rows(targets_.actions, m, p), means, targets_.start_log_std));
    }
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
  const at::Tensor lag_weights = targets_.start_log_probabilities.sub(samples_.log_probabilities())
                                     .clamp_max_(std::log(config_.max_lag_weight()))
                                     .exp_();
  targets_.advantages.mul_(lag_weights).mul_(samples_.valid());
  if (config_.smoothness() == 0) return;
  midpoints_.zero_();
  for (const std::vector<int>& rows : batch->NeighboursOf(order, 1 + doubled_))
    midpoints_.add_(targets_.start_means.index_select(0, Borrow(std::span(rows)).to(device_)), 0.5);
}

void Epochs::PassOnRate() {
  networks_.actor_optimizer().SetRate(rate_);
  if (!config_.has_critic_learning_rate()) networks_.critic_optimizer().SetRate(rate_);
}

void Epochs::ComputeActorGradient(int m, int p, bool measure) {
  MlpPass& pass = parts_[p].actor;
  const at::Tensor& means = pass.Forward(Rows(samples_.inputs(), m, p));
  const PolicyLoss loss(means, networks_.log_std(),
                        {Rows(targets_.actions, m, p), Rows(targets_.advantages, m, p),
                         Rows(targets_.start_means, m, p), targets_.start_log_std,
                         Rows(targets_.start_log_probabilities, m, p)},
                        config_.clip(), MinibatchRows(m));
  loss_stream_.Run([&] {
    pass.extras_gradient().copy_(loss.LogStdGradient(entropy_weight_));
    if (!measure) return;
    measures_[m][p][kSurrogate].copy_(loss.Surrogate());
    measures_[m][p][kKl].copy_(loss.Kl());
  });
  const at::Tensor gradient = loss.MeansGradient();
  if (config_.smoothness() > 0)
    gradient.add_(means.sub(Rows(midpoints_, m, p)), config_.smoothness() / MinibatchRows(m));
  if (doubled_) {
    AddMirrorGradient(means, mirror_matrix_, config_.mirror_loss(), MinibatchRows(m), gradient);
  }
  pass.Backward(gradient);
  loss_stream_.Join();
}

void Epochs::ComputeCriticGradient(int m, int p, bool measure) {
  MlpPass& pass = parts_[p].critic;
  const ValueLoss loss = SquaredValueLoss(
      pass.Forward(Rows(samples_.critic_inputs(), m, p)).squeeze(1), Rows(samples_.returns(), m, p),
      Rows(samples_.values(), m, p), Rows(samples_.valid(), m, p),
      config_.clip_value() ? config_.clip() : 0, MinibatchRows(m));
  pass.Backward(loss.gradient.unsqueeze(1));
  if (measure) measures_[m][p][kValueLoss].copy_(loss.loss);
}

void Epochs::Step(MlpPass Part::* pass, Optimizer* optimizer) {
  const at::Tensor& gradient = (parts_[0].*pass).gradient();
  for (const Part& part : std::span(parts_).subspan(1)) gradient.add_((part.*pass).gradient());
  optimizer->Step(gradient, config_.max_gradient_norm());
}

void Epochs::RunEpoch(bool actor_learns, bool adapt, bool measure) {
  for (int m = 0; m < config_.minibatches(); ++m) {
    team_.Run(parts_.size(), [&](int p) {
      critic_stream_.Run([&] { ComputeCriticGradient(m, p, measure); });
      ComputeActorGradient(m, p, measure);
    });
    if (adapt) {
      const at::Tensor kl = measures_[m].select(1, kKl).sum(at::kDouble);
      rate_.copy_(AdaptRate(config_.adaptation(), rate_, kl, anneal_factor_,
                            [](const auto&... arguments) { return at::where(arguments...); }));
      PassOnRate();
    }
    team_.Run(2, [&](int job) {
      if (job == 1) {
        critic_stream_.Run([&] { Step(&Part::critic, &networks_.critic_optimizer()); });
        return;
      }
      if (actor_learns) Step(&Part::actor, &networks_.actor_optimizer());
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

UpdateStats Epochs::Stats() const {
  const at::Tensor minibatches = measures_.cpu().sum(1, /*keepdim=*/false, at::kDouble);
  const auto measures = minibatches.accessor<double, 2>();
  UpdateStats stats;
  for (int m = 0; m < config_.minibatches(); ++m) {
    stats.policy_loss += measures[m][kSurrogate] / config_.minibatches();
    stats.value_loss += measures[m][kValueLoss] / config_.minibatches();
    stats.kl += measures[m][kKl] / config_.minibatches();
  }
  stats.learning_rate = rate_.item<double>();
  return stats;
}

}  // namespace stride
