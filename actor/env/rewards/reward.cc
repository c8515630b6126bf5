#include "actor/env/rewards/reward.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "actor/model/joints.h"
#include "common/policy/inputs.h"
#include "common/task/schema.h"
#include "common/task/task.h"
#include "google/protobuf/text_format.h"

namespace stride {

namespace {

constexpr int kFirstParameter = v1::RewardTerm::kStdFieldNumber;

// What an entry with an expression of its own is checked against.
constexpr TermKind kOwnExpression{"a term with an expr has `params`, and", "", 0, "", "", ""};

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
                     taken.empty() ? absl::StrCat(kind.name, " takes no ",
                                                  config.has_expr() ? "other " : "", "parameters")
                                   : Unknown("parameter", field->name(), taken));
  }
  if (config.has_expr() && config.has_term())
    diagnostics->Add(key, "give one of term and expr, and set the other to null");
  if (!config.has_expr() && !config.params().empty())
    diagnostics->Add(key + ".params", "only a term with an expr has these");
  const bool scaled = config.shape() == v1::SHAPE_KERNEL || config.shape() == v1::SHAPE_INDICATOR;
  if (scaled != config.has_shape_scale()) {
    diagnostics->Add(key,
                     "shape_scale goes with the shapes kernel and indicator, and only with them");
  }
}

ExpressionCompiler::Names ParametersOf(const v1::RewardTerm& config, ExpressionCompiler* signals) {
  ExpressionCompiler::Names parameters;
  for (const std::string& name : SortedKeys(config.params()))
    parameters[name] = signals->Constant(config.params().at(name));
  if (config.has_expr()) return parameters;
  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, double>>{
           {"std", config.std()},
           {"target", config.target()},
           {"factor", config.factor()},
           {"power", config.power()},
           {"threshold", config.threshold()},
           {"speed_threshold", config.speed_threshold()},
           {"low", config.bounds().min()},
           {"high", config.bounds().max()},
           {"in_yaw_frame", config.frame() == v1::FRAME_YAW},
           {"mirror_signs", config.mirror_signs()}})
    parameters[name] = signals->Constant(value);
  std::string roles = config.roles().empty() ? "all_joints" : "0";
  for (const int role : config.roles()) absl::StrAppend(&roles, " or ", RoleName(role));
  parameters["roles"] = signals->Builtin(roles);
  return parameters;
}

// Shaped, capped, gated and weighted.
ExpressionValue CompileTerm(const TermKind& kind, const v1::RewardTerm& config, double scale,
                            ExpressionCompiler* signals) {
  ExpressionValue value = signals->Builtin(config.has_expr() ? config.expr() : kind.expression,
                                           ParametersOf(config, signals));
  const auto then = [&](bool applies, std::string_view text, double number = 0) {
    if (applies) value = signals->Builtin(text, {{"x", value}, {"k", signals->Constant(number)}});
  };
  then(config.shape() == v1::SHAPE_KERNEL, "exp(-x / k)", config.shape_scale());
  then(config.shape() == v1::SHAPE_NORM, "sqrt(max(x, 0))");
  then(config.shape() == v1::SHAPE_INDICATOR, "x > k", config.shape_scale());
  then(config.has_cap(), "min(x, k)", config.cap());
  then(config.has_when(), "x * (commanded_to_stand == k)", config.when() == v1::WHEN_STANDING);
  then(config.upright_gate(), "x * upright");
  then(config.has_calm_gate_m_s(), "x * kernel(velocity_error(base_lin_vel), k)",
       config.calm_gate_m_s());
  then(config.has_speed_gate(),
       "x * ((planar_command >= 1e-5) * clamp(planar_command / 0.12, k, 1))", config.speed_gate());
  then(true, "x * (k * dt)", config.weight() * scale);
  return value;
}

}  // namespace

const TermKind* KindOf(const std::string& name, const v1::RewardTerm& config) {
  if (config.has_expr()) return &kOwnExpression;
  return FindByName(TermKinds(), config.has_term() ? config.term() : name);
}

v1::RewardTerm DefaultParameters(const TermKind& kind) {
  v1::RewardTerm parameters;
  if (!google::protobuf::TextFormat::ParseFromString(kind.defaults, &parameters)) std::abort();
  return parameters;
}

v1::Reward ResolveReward(v1::Reward config, Diagnostics* diagnostics) {
  for (const std::string& name : SortedKeys(config.terms())) {
    v1::RewardTerm& given = config.mutable_terms()->at(name);
    const std::string key = Child("reward.terms", name);
    const TermKind* kind = KindOf(name, given);
    if (kind == nullptr) {
      diagnostics->Add(
          key, Unknown("reward term", given.has_term() ? given.term() : name, NamesOf(TermKinds())),
          ". One of your own needs an expr");
      continue;
    }
    CheckParameters(key, *kind, given, diagnostics);
    v1::RewardTerm merged = DefaultParameters(*kind);
    if (!given.roles().empty()) merged.clear_roles();
    merged.MergeFrom(given);
    given = std::move(merged);
  }
  return config;
}

Reward::Reward(const v1::Reward& config, ExpressionCompiler* signals)
    : rows_(kFirstTerm + config.terms_size()) {
  DefineTermHelpers(signals);
  ExpressionValue clipped, unclipped, all;
  for (const std::string& name : SortedKeys(config.terms())) {
    const v1::RewardTerm& term = config.terms().at(name);
    const TermKind& kind = *KindOf(name, term);
    signals->TakeUsedNames();
    all.nodes.push_back(CompileTerm(kind, term, config.scale(), signals).nodes[0]);
    (config.clip_at_zero() && !signals->TakeUsedNames().contains("fell") ? clipped : unclipped)
        .nodes.push_back(all.nodes.back());
  }
  signals->Output(
      signals->Builtin("list(max(sum(clipped), 0) + sum(unclipped), "
                       "if(has_footsteps, kernel(sum(sole_error^2), 0.1), "
                       "kernel(velocity_error(base_lin_vel), 0.283)), "
                       "planar_command > 0, (planar_command > 0) * max(feet_height) / rest_height, "
                       "planar_command^2, dot(command.xy, mean_velocity.xy), terms)",
                       {{"clipped", clipped}, {"unclipped", unclipped}, {"terms", all}}),
      rows_);
  program_ = signals->TakeProgram();
}

}  // namespace stride
