#ifndef STRIDE_COMMON_EXPRESSION_PARSER_H_
#define STRIDE_COMMON_EXPRESSION_PARSER_H_

#include "common/expression/compiler.h"

namespace stride {

// Reads one expression by recursive descent, and adds its operations to the compiler's graph.
class ExpressionParser {
 public:
  ExpressionParser(ExpressionCompiler* compiler, std::string_view text,
                   const ExpressionCompiler::Names& parameters)
      : compiler_(*compiler), graph_(compiler->graph_), text_(text), parameters_(parameters) {}

  absl::StatusOr<ExpressionValue> Parse();

 private:
  using Value = ExpressionValue;
  using Result = absl::StatusOr<Value>;

  // The grammar, from the loosest binding to the tightest.
  Result Binary(int least_precedence);
  Result Unary();
  // One level deeper.
  Result Nested(const std::function<Result()>& parse);
  Result Postfix();
  Result Primary();

  Result Name(std::string_view name);
  Result Quoted(std::string_view function, char quote);
  Result Call(std::string_view name, const std::vector<Value>& arguments);
  Result Infix(std::string_view symbol, const Value& a, const Value& b);
  Result Power(const Value& base, const Value& exponent);
  Result Components(const Value& value, std::string_view letters);
  Result Entries(const Value& value, const Value& index);
  Result Join(const std::vector<Value>& parts, bool as_components);
  Value Reduce(Operation operation, const Value& value, double of_nothing);
  Result Each(Operation operation, const std::vector<Value>& operands);
  Result Expand(std::string_view text, const ExpressionCompiler::Names& parameters);

  // Each skips spaces first.
  bool Take(std::string_view token);
  std::string_view Word();
  absl::Status Expect(std::string_view token);
  template <typename... Parts>
  absl::Status Mistake(const Parts&... cause) const {
    compiler_.mistake_ = {token_start_, absl::StrCat(cause...)};
    return Invalid("column ", token_start_ + 1, ": ", compiler_.mistake_.cause);
  }
  absl::Status CheckSize(size_t numbers) const;

  ExpressionCompiler& compiler_;
  OperationGraph& graph_;
  const std::string_view text_;
  const ExpressionCompiler::Names& parameters_;
  size_t next_ = 0, token_start_ = 0;
  int depth_ = 0;
};

}  // namespace stride

#endif  // STRIDE_COMMON_EXPRESSION_PARSER_H_
