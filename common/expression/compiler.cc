#include "common/expression/compiler.h"

#include "absl/strings/str_split.h"
#include "common/expression/parser.h"

namespace stride {

namespace {

// Those that are not single operations, which the parser knows. Quaternions are x, y, z, w.
constexpr std::pair<std::string_view, std::string_view> kFunctions[] = {
    {"pi", "3.14159265358979"},
    {"clamp(x, low, high)", "min(max(x, low), high)"},
    {"tan(x)", "sin(x) / cos(x)"},
    {"tanh(x)", "1 - 2 / (exp(2 * clamp(x, -20, 20)) + 1)"},
    {"acos(x)", "pi / 2 - asin(x)"},
    {"sign(x)", "(x > 0) - (x < 0)"},
    {"length(x)", "sqrt(sum(x^2))"},
    {"mean(x)", "sum(x) / count(x)"},
    {"norm(v)", "sqrt(dot(v, v))"},
    {"wrap(angle)", "angle - 2 * pi * floor(angle / (2 * pi) + 0.5)"},
    {"smoothstep(x)", "clamp(x, 0, 1)^2 * (3 - 2 * clamp(x, 0, 1))"},
    {"kernel(squared_error, std)", "exp(squared_error * (-1 / std^2))"},
    {"excess(x, low, high)", "abs(x - clamp(x, low, high))"},
    {"cross(a, b)", "a.yzx * b.zxy - a.zxy * b.yzx"},
    {"rotate(q, v)", "v + 2 * cross(q.xyz, cross(q.xyz, v) + q.w * v)"},
    {"yawed(v, angle)",
     "vec(cos(angle) * v.x - sin(angle) * v.y, sin(angle) * v.x + cos(angle) * v.y, v.z)"},
};

}  // namespace

ExpressionCompiler::ExpressionCompiler() {
  for (const auto& [head, text] : kFunctions) Define(head, text);
}

ExpressionValue ExpressionCompiler::Rows(std::span<const Lanes> rows, int components) {
  ExpressionValue value{{}, components};
  for (const Lanes& row : rows) value.nodes.push_back(graph_.Row(&row));
  return value;
}

ExpressionValue ExpressionCompiler::Constants(std::span<const double> values, int components) {
  ExpressionValue value{{}, components};
  for (const double number : values) value.nodes.push_back(graph_.Constant(number));
  return value;
}

void ExpressionCompiler::Bind(const std::string& name, const std::array<Lanes3, 2>& vectors) {
  Bind(name, Builtin("list(a, b)", {{"a", Rows(vectors[0], 3)}, {"b", Rows(vectors[1], 3)}}));
}

void ExpressionCompiler::Define(std::string_view head, std::string_view text) {
  const std::vector<std::string> words =
      absl::StrSplit(head, absl::ByAnyChar("(, )"), absl::SkipEmpty());
  definitions_[words[0]] = {{words.begin() + 1, words.end()}, text};
}

absl::StatusOr<ExpressionValue> ExpressionCompiler::Compile(std::string_view text,
                                                            const Names& parameters) {
  // A lookup may compile a text of its own in the middle of this one.
  const size_t outer_limit = std::exchange(graph_limit_, graph_.size() + kMaxExpressionOperations);
  auto value = ExpressionParser(this, text, parameters).Parse();
  graph_limit_ = outer_limit;
  return value;
}

std::optional<std::vector<double>> ExpressionCompiler::ConstantsOf(const std::string& name) const {
  const auto found = names_.find(name);
  if (found == names_.end()) return std::nullopt;
  std::vector<double> values;
  for (const OperationGraph::Node node : found->second.nodes) {
    const std::optional<float> value = graph_.ConstantOf(node);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

void ExpressionCompiler::Output(const ExpressionValue& value, std::span<Lanes> rows) {
  for (size_t i = 0; i < rows.size(); ++i) outputs_.push_back({value.nodes.at(i), &rows[i]});
}

}  // namespace stride
