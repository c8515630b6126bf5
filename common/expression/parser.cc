#include "common/expression/parser.h"

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"

namespace stride {

namespace {

using enum Operation;

struct Primitive {
  std::string_view name;
  size_t operands;
  Operation operation;
};

constexpr Primitive kPrimitives[] = {{"abs", 1, kAbs}, {"floor", 1, kFloor}, {"sqrt", 1, kSqrt},
                                     {"exp", 1, kExp}, {"log", 1, kLog},     {"sin", 1, kSin},
                                     {"cos", 1, kCos}, {"asin", 1, kAsin},   {"atan2", 2, kAtan2},
                                     {"min", 2, kMin}, {"max", 2, kMax},     {"if", 3, kIf}};

// With their precedence. Longer symbols come before those that they begin with.
constexpr std::pair<std::string_view, int> kInfixes[] = {
    {"or", 1}, {"and", 2}, {"<=", 4}, {">=", 4}, {"==", 4}, {"!=", 4},
    {"<", 4},  {">", 4},   {"+", 5},  {"-", 5},  {"*", 6},  {"/", 6}};
constexpr int kNotPrecedence = 3;
constexpr size_t kLongestShown = 80;

bool IsInWord(char c) { return absl::ascii_isalnum(c) || c == '_'; }

// The size that all of these fit, each being that or 1; or -1.
int CommonSize(const std::vector<ExpressionValue>& values, const auto& size_of) {
  int common = 1;
  for (const ExpressionValue& value : values) {
    const int size = std::invoke(size_of, value);
    if (size != 1 && common != 1 && size != common) return -1;
    if (size != 1) common = size;
  }
  return common;
}

}  // namespace

using Result = absl::StatusOr<ExpressionValue>;

Result ExpressionParser::Parse() {
  if (text_.size() > kMaxExpressionBytes)
    return Mistake("an expression may have at most ", kMaxExpressionBytes, " characters");
  ABSL_ASSIGN_OR_RETURN(Value value, Binary(0));
  Take("");
  if (next_ < text_.size()) return Mistake("expected an operator or the end");
  ABSL_RETURN_IF_ERROR(CheckSize(value.nodes.size()));
  return value;
}

bool ExpressionParser::Take(std::string_view token) {
  while (next_ < text_.size() && absl::ascii_isspace(text_[next_])) ++next_;
  const size_t end = next_ + token.size();
  if (!text_.substr(next_).starts_with(token) ||
      (!token.empty() && IsInWord(token.back()) && end < text_.size() && IsInWord(text_[end]))) {
    return false;
  }
  token_start_ = std::exchange(next_, end);
  return true;
}

std::string_view ExpressionParser::Word() {
  Take("");
  while (next_ < text_.size() && IsInWord(text_[next_])) ++next_;
  return text_.substr(token_start_, next_ - token_start_);
}

absl::Status ExpressionParser::Expect(std::string_view token) {
  Take("");
  return Take(token) ? absl::OkStatus() : Mistake("expected `", token, "`");
}

absl::Status ExpressionParser::CheckSize(size_t numbers) const {
  if (numbers > kMaxExpressionNumbers)
    return Mistake("a value may have at most ", kMaxExpressionNumbers, " numbers");
  if (graph_.size() > compiler_.graph_limit_)
    return Mistake("an expression may take at most ", kMaxExpressionOperations, " operations");
  return absl::OkStatus();
}

Result ExpressionParser::Nested(const std::function<Result()>& parse) {
  if (depth_ == kMaxExpressionDepth)
    return Mistake("an expression may be nested at most ", kMaxExpressionDepth, " deep");
  ++depth_;
  Result result = parse();
  --depth_;
  return result;
}

Result ExpressionParser::Binary(int least_precedence) {
  const bool negated = least_precedence <= kNotPrecedence && Take("not");
  ABSL_ASSIGN_OR_RETURN(Value left,
                        negated ? Nested([&] { return Binary(kNotPrecedence); }) : Unary());
  if (negated) {
    ABSL_ASSIGN_OR_RETURN(left, Each(kEqual, {left, compiler_.Constant(0)}));
  }
  for (;;) {
    const auto* infix = std::ranges::find_if(kInfixes, [&](const auto& row) {
      return row.second >= least_precedence && Take(row.first);
    });
    if (infix == std::end(kInfixes)) return left;
    const size_t start = token_start_;
    ABSL_ASSIGN_OR_RETURN(const Value right, Binary(infix->second + 1));
    token_start_ = start;
    ABSL_ASSIGN_OR_RETURN(left, Infix(infix->first, left, right));
  }
}

Result ExpressionParser::Unary() {
  if (Take("-")) {
    ABSL_ASSIGN_OR_RETURN(const Value value, Nested([&] { return Unary(); }));
    return Each(kSubtract, {compiler_.Constant(0), value});
  }
  ABSL_ASSIGN_OR_RETURN(Value base, Postfix());
  if (!Take("^")) return base;
  ABSL_ASSIGN_OR_RETURN(const Value exponent, Nested([&] { return Unary(); }));
  return Power(base, exponent);
}

Result ExpressionParser::Postfix() {
  ABSL_ASSIGN_OR_RETURN(Value value, Primary());
  for (;;) {
    if (Take(".")) {
      ABSL_ASSIGN_OR_RETURN(value, Components(value, Word()));
    } else if (Take("[")) {
      ABSL_ASSIGN_OR_RETURN(const Value index, Nested([&] { return Binary(0); }));
      ABSL_RETURN_IF_ERROR(Expect("]"));
      ABSL_ASSIGN_OR_RETURN(value, Entries(value, index));
    } else {
      return value;
    }
  }
}

Result ExpressionParser::Primary() {
  if (Take("(")) {
    ABSL_ASSIGN_OR_RETURN(Value value, Nested([&] { return Binary(0); }));
    ABSL_RETURN_IF_ERROR(Expect(")"));
    return value;
  }
  Take("");
  if (next_ < text_.size() && (absl::ascii_isdigit(text_[next_]) || text_[next_] == '.')) {
    float number = 0;
    const auto [end, error] = std::from_chars(&text_[next_], text_.data() + text_.size(), number);
    if (error != std::errc())
      return Mistake(error == std::errc::invalid_argument ? "expected a number"
                                                          : "this number is out of range");
    next_ = end - text_.data();
    return compiler_.Constant(number);
  }
  const std::string_view name = Word();
  const size_t start = token_start_;
  if (name.empty()) return Mistake("expected a number, a name or `(`");
  if (!Take("(")) {
    token_start_ = start;
    return Name(name);
  }
  if (Take("\"") || Take("'")) return Quoted(name, text_[token_start_]);
  std::vector<Value> arguments;
  do {
    ABSL_ASSIGN_OR_RETURN(arguments.emplace_back(), Nested([&] { return Binary(0); }));
  } while (Take(","));
  ABSL_RETURN_IF_ERROR(Expect(")"));
  token_start_ = start;
  return Call(name, arguments);
}

Result ExpressionParser::Name(std::string_view name) {
  if (const auto found = parameters_.find(name); found != parameters_.end()) return found->second;
  compiler_.used_.emplace(name);
  if (const auto found = compiler_.names_.find(name); found != compiler_.names_.end())
    return found->second;
  const auto found = compiler_.definitions_.find(name);
  if (found == compiler_.definitions_.end() || !found->second.parameters.empty()) {
    return Mistake("unknown signal '", name.substr(0, kLongestShown), "'",
                   compiler_.advertised_.empty() ? "" : "; valid choices: ",
                   absl::StrJoin(compiler_.advertised_, ", "));
  }
  ABSL_ASSIGN_OR_RETURN(Value value, Expand(found->second.text, {}));
  return compiler_.names_[found->first] = std::move(value);
}

Result ExpressionParser::Quoted(std::string_view function, char quote) {
  const size_t start = token_start_, end = text_.find(quote, next_);
  if (end == std::string_view::npos) return Mistake("this quote is never closed");
  const std::string text(text_.substr(next_, end - next_)),
      name = absl::StrCat(function, "(\"", text, "\")");
  next_ = end + 1;
  ABSL_RETURN_IF_ERROR(Expect(")"));
  token_start_ = start;
  if (parameters_.contains(name) || compiler_.names_.contains(name)) return Name(name);
  const auto lookup = compiler_.lookups_.find(function);
  if (lookup == compiler_.lookups_.end()) {
    std::vector<std::string_view> names;
    names.reserve(compiler_.lookups_.size());
    for (const auto& entry : compiler_.lookups_) names.push_back(entry.first);
    return Mistake("no function '", function.substr(0, kLongestShown),
                   "' takes a quoted name here; valid choices: ", absl::StrJoin(names, ", "));
  }
  const Result value = lookup->second(&compiler_, text);
  if (!value.ok()) return Mistake(value.status().message());
  compiler_.names_[name] = *value;
  return Name(name);
}

Result ExpressionParser::Expand(std::string_view text,
                                const ExpressionCompiler::Names& parameters) {
  Result result = ExpressionParser(&compiler_, text, parameters).Parse();
  return result.ok() ? result : Mistake(std::string(compiler_.mistake_.cause));
}

Result ExpressionParser::Call(std::string_view name, const std::vector<Value>& arguments) {
  for (const Primitive& primitive : kPrimitives) {
    if (primitive.name == name && primitive.operands == arguments.size())
      return Each(primitive.operation, arguments);
  }
  if (name == "vec" || name == "list") return Join(arguments, name == "vec");
  if (const Value& value = arguments[0]; arguments.size() == 1) {
    if (name == "sum") return Reduce(kAdd, value, 0);
    if (name == "min") return Reduce(kMin, value, INFINITY);
    if (name == "max") return Reduce(kMax, value, -INFINITY);
    if (name == "count") return compiler_.Constant(static_cast<double>(value.nodes.size()));
  } else if (name == "dot" && arguments.size() == 2) {
    ABSL_ASSIGN_OR_RETURN(const Value products, Each(kMultiply, arguments));
    Value sums;
    for (auto entry = products.nodes.begin(); entry != products.nodes.end();
         entry += products.components)
      sums.nodes.push_back(Reduce(kAdd, {{entry, entry + products.components}}, 0).nodes[0]);
    return sums;
  }
  const auto found = compiler_.definitions_.find(name);
  if (found == compiler_.definitions_.end() || found->second.parameters.size() != arguments.size())
    return Mistake("no function '", name.substr(0, kLongestShown), "' takes ", arguments.size(),
                   " arguments",
                   compiler_.lookups_.contains(name) ? "; put the name in quotes" : "");
  ExpressionCompiler::Names given;
  for (size_t i = 0; i < arguments.size(); ++i) given[found->second.parameters[i]] = arguments[i];
  return Expand(found->second.text, given);
}

Result ExpressionParser::Infix(std::string_view symbol, const Value& a, const Value& b) {
  if (symbol == "+") return Each(kAdd, {a, b});
  if (symbol == "-") return Each(kSubtract, {a, b});
  if (symbol == "*") return Each(kMultiply, {a, b});
  if (symbol == "/") return Each(kDivide, {a, b});
  if (symbol == "<") return Each(kLess, {a, b});
  if (symbol == ">") return Each(kLess, {b, a});
  if (symbol == "<=") return Each(kLessOrEqual, {a, b});
  if (symbol == ">=") return Each(kLessOrEqual, {b, a});
  if (symbol == "==") return Each(kEqual, {a, b});
  return Expand(symbol == "!="    ? "not a == b"
                : symbol == "and" ? "if(a, if(b, 1, 0), 0)"
                                  : "if(a, 1, if(b, 1, 0))",
                {{"a", a}, {"b", b}});
}

Result ExpressionParser::Power(const Value& base, const Value& exponent) {
  constexpr int kMostFactors = 8;
  const float whole =
      exponent.nodes.size() == 1 ? graph_.ConstantOf(exponent.nodes[0]).value_or(0) : 0;
  if (whole <= -1 && whole >= -kMostFactors && whole == std::floor(whole))
    return Expand("1 / x^-y", {{"x", base}, {"y", exponent}});
  if (!(whole >= 1 && whole <= kMostFactors && whole == std::floor(whole)))
    return Expand("if(y == 0, 1, exp(y * log(x)))", {{"x", base}, {"y", exponent}});
  Value product = base;
  for (int i = 1; i < static_cast<int>(whole); ++i) {
    ABSL_ASSIGN_OR_RETURN(product, Each(kMultiply, {product, base}));
  }
  return product;
}

Result ExpressionParser::Components(const Value& value, std::string_view letters) {
  const std::string_view valid = std::string_view("xyzw").substr(0, value.components);
  if (value.components == 1 || letters.empty() || letters.find_first_not_of(valid) != letters.npos)
    return Mistake(value.components == 1 ? "this is not a vector"
                                         : absl::StrCat("expected letters of `", valid, "`"));
  ABSL_RETURN_IF_ERROR(CheckSize(std::max(1, value.entries()) * letters.size()));
  Value picked{{}, static_cast<int>(letters.size())};
  for (int entry = 0; entry < value.entries(); ++entry) {
    for (const char letter : letters) picked.nodes.push_back(value.At(entry, valid.find(letter)));
  }
  return picked;
}

Result ExpressionParser::Entries(const Value& value, const Value& index) {
  const bool is_mask = value.entries() != 1 && std::cmp_equal(index.nodes.size(), value.entries());
  const bool known = std::ranges::all_of(
      index.nodes, [&](OperationGraph::Node node) { return graph_.ConstantOf(node).has_value(); });
  Value picked{{}, value.components};
  for (int entry = 0; known && (is_mask || index.nodes.size() == 1) && entry < value.entries();
       ++entry) {
    const float given = *graph_.ConstantOf(index.nodes[is_mask ? entry : 0]);
    for (int c = 0; c < value.components && (is_mask ? given != 0 : given == entry); ++c)
      picked.nodes.push_back(value.At(entry, c));
  }
  if (known && (is_mask || !picked.nodes.empty())) return picked;
  return Mistake("an index is a constant below ", value.entries(),
                 ", or a constant mask of that length");
}

Result ExpressionParser::Join(const std::vector<Value>& parts, bool as_components) {
  const int common =
      as_components ? CommonSize(parts, &Value::entries) : CommonSize(parts, &Value::components);
  if (common < 0) return Mistake("the sizes of the parts do not match");
  Value joined{{}, as_components ? 0 : common};
  for (const Value& part : parts) joined.components += as_components ? part.components : 0;
  size_t entries = 0;
  for (const Value& part : parts) entries += part.entries();
  ABSL_RETURN_IF_ERROR(
      CheckSize((as_components ? std::max(1, common) : entries) * joined.components));
  for (int shared_entry = 0; shared_entry < (as_components ? common : 1); ++shared_entry) {
    for (const Value& part : parts) {
      for (int i = 0; i < (as_components ? part.components : part.entries() * common); ++i)
        joined.nodes.push_back(as_components ? part.At(shared_entry, i)
                                             : part.At(i / common, i % common));
    }
  }
  return joined;
}

ExpressionValue ExpressionParser::Reduce(Operation operation, const Value& value,
                                         double of_nothing) {
  if (value.nodes.empty()) return compiler_.Constant(of_nothing);
  OperationGraph::Node result = value.nodes[0];
  for (const auto node : std::span(value.nodes).subspan(1))
    result = graph_.Apply(operation, result, node);
  return {{result}};
}

Result ExpressionParser::Each(Operation operation, const std::vector<Value>& operands) {
  const int entries = CommonSize(operands, &Value::entries);
  Value result{{}, CommonSize(operands, &Value::components)};
  if (entries < 0 || result.components < 0) {
    return Mistake("the sizes do not match: ",
                   absl::StrJoin(operands, " and ", [](std::string* out, const Value& value) {
                     absl::StrAppend(out, value.entries(), " × ", value.components);
                   }));
  }
  ABSL_RETURN_IF_ERROR(CheckSize(static_cast<size_t>(entries) * result.components));
  for (int i = 0; i < entries * result.components; ++i) {
    const auto at = [&](size_t k) {
      return k < operands.size() ? operands[k].At(i / result.components, i % result.components)
                                 : -1;
    };
    result.nodes.push_back(graph_.Apply(operation, at(0), at(1), at(2)));
  }
  return result;
}

}  // namespace stride
