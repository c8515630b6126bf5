#include "actor/env/rewards/reward.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "common/policy/inputs.h"
#include "common/task/schema.h"
#include "common/task/task.h"
#include "google/protobuf/text_format.h"

namespace stride {

namespace {

constexpr int kFirstParameter = v1::RewardTerm::kStdFieldNumber;

void CheckParameters(const std::string& key, const TermKind& kind, const v1::RewardTerm& config,
                     Diagnostics* diagnostics) {
  std::vector<std::string> taken;
  for (const std::string& name : KeysOf(config.GetDescriptor())) {
    const std::string defaults = absl::StrCat(" ", kind.defaults);
    if (absl::StrContains(defaults, " " + name + ":") ||
        absl::StrContains(defaults, " " + name + " {")) {
      taken.push_back(name);
    }
  }
  std::vector<const Field*> given;
  config.GetReflection()->ListFields(config, &given);
  for (const Field* field : given) {
    if (field->number() < kFirstParameter || std::ranges::count(taken, field->name()) > 0) continue;
    diagnostics->Add(Child(key, field->name()),
                     taken.empty() ? absl::StrCat(kind.name, " takes no parameters")
                                   : Unknown("parameter", field->name(), taken));
  }
  const bool scaled = config.shape() == v1::SHAPE_KERNEL || config.shape() == v1::SHAPE_INDICATOR;
  if (scaled != config.has_shape_scale()) {
    diagnostics->Add(key,
                     "shape_scale goes with the shapes kernel and indicator, and only with them");
  }
}

double Shaped(double value, const v1::RewardTerm& config) {
  if (config.shape() == v1::SHAPE_KERNEL) value = std::exp(-value / config.shape_scale());
  if (config.shape() == v1::SHAPE_NORM) value = std::sqrt(std::max(0.0, value));
  if (config.shape() == v1::SHAPE_INDICATOR) value = value > config.shape_scale();
  return config.has_cap() ? std::min(value, config.cap()) : value;
}

double Gate(const StepSignals& step, const v1::RewardTerm& config) {
  if (config.has_when() && step.command.IsZero() != (config.when() == v1::WHEN_STANDING)) return 0;
  double gate = config.upright_gate() ? Uprightness(step) : 1;
  if (config.has_calm_gate_m_s()) gate *= VelocityKernel(step, config.calm_gate_m_s());
  if (config.has_speed_gate()) {
    const double speed_m_s = step.command.PlanarSpeed();
    gate *= speed_m_s < 1e-5 ? 0 : std::clamp(speed_m_s / 0.12, config.speed_gate(), 1.0);
  }
  return gate;
}

}  // namespace

v1::RewardTerm DefaultParameters(const TermKind& kind) {
  v1::RewardTerm parameters;
  if (!google::protobuf::TextFormat::ParseFromString(kind.defaults, &parameters)) std::abort();
  return parameters;
}

Reward::Reward(const v1::Reward& config, Diagnostics* diagnostics)
    : scale_(config.scale()), clip_at_zero_(config.clip_at_zero()) {
  for (const std::string& name : SortedKeys(config.terms())) {
    const v1::RewardTerm& given = config.terms().at(name);
    const std::string key = Child("reward.terms", name);
    const std::string& kind_name = given.has_term() ? given.term() : name;
    const TermKind* kind = FindByName(TermKinds(), kind_name);
    if (kind == nullptr) {
      diagnostics->Add(key, Unknown("reward term", kind_name, NamesOf(TermKinds())));
      continue;
    }
    CheckParameters(key, *kind, given, diagnostics);
    v1::RewardTerm merged = DefaultParameters(*kind);
    if (!given.roles().empty()) merged.clear_roles();
    merged.MergeFrom(given);
    terms_.push_back({name, kind, std::move(merged)});
  }
}

v1::Reward Reward::Resolved() const {
  v1::Reward config;
  config.set_scale(scale_);
  config.set_clip_at_zero(clip_at_zero_);
  for (const Term& term : terms_) (*config.mutable_terms())[term.name] = term.config;
  return config;
}

double Reward::Evaluate(const StepSignals& step, std::span<double> sums) const {
  double total = 0, after_clip = 0;
  for (size_t i = 0; i < terms_.size(); ++i) {
    const v1::RewardTerm& config = terms_[i].config;
    const double weight = config.weight() * scale_ * step.dt_s * Gate(step, config);
    if (weight == 0) continue;
    const double value = weight * Shaped(terms_[i].kind->value(step, config), config);
    (terms_[i].kind->name == "termination" ? after_clip : total) += value;
    sums[i] += value;
  }
  // In this order std::max lets a NaN through, to be caught as a divergence.
  return (clip_at_zero_ ? std::max(total, 0.0) : total) + after_clip;
}

}  // namespace stride
