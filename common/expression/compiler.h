// A small language for inputs and rewards, which compiles to operations on a batch.
// docs/expressions.md describes it.
#ifndef STRIDE_COMMON_EXPRESSION_COMPILER_H_
#define STRIDE_COMMON_EXPRESSION_COMPILER_H_

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "common/expression/operation_graph.h"

namespace stride {

inline constexpr size_t kMaxExpressionBytes = 4000;
inline constexpr int kMaxExpressionDepth = 32;
// In any one value; and operations that one expression may add to a program.
inline constexpr size_t kMaxExpressionNumbers = 1024, kMaxExpressionOperations = 20000;

// A list of entries, such as joints or feet, each of one or more components.
struct ExpressionValue {
  int entries() const { return static_cast<int>(nodes.size()) / components; }
  // Repeating a single entry or component.
  OperationGraph::Node At(int entry, int component) const {
    return nodes[(entries() == 1 ? 0 : entry) * components + (components == 1 ? 0 : component)];
  }

  // Entry by entry.
  std::vector<OperationGraph::Node> nodes;
  int components = 1;
};

// Knows the names that expressions may use, and collects what they compute into one program.
class ExpressionCompiler {
 public:
  using Names = std::map<std::string, ExpressionValue, std::less<>>;

  using Lookup =
      std::function<absl::StatusOr<ExpressionValue>(ExpressionCompiler*, const std::string&)>;
  struct Mistake {
    // In the text, from 0.
    size_t offset = 0;
    std::string cause;
  };

  // With the functions that every expression has.
  ExpressionCompiler();

  // Rows must outlive the program.
  ExpressionValue Rows(std::span<const Lanes> rows, int components = 1);
  ExpressionValue Constants(std::span<const double> values, int components = 1);
  ExpressionValue Constant(double value) { return Constants({&value, 1}); }

  void Bind(const std::string& name, ExpressionValue value) { names_[name] = std::move(value); }
  void Bind(const std::string& name, double value) { Bind(name, Constant(value)); }
  void Bind(const std::string& name, const Lanes& row) { Bind(name, Rows({&row, 1})); }
  // One entry with three components; and an entry for each foot, or footstep.
  void Bind(const std::string& name, const Lanes3& vector) { Bind(name, Rows(vector, 3)); }
  void Bind(const std::string& name, const std::array<Lanes, 2>& pair) { Bind(name, Rows(pair)); }
  void Bind(const std::string& name, const std::array<Lanes3, 2>& vectors);

  // `head` is a name, or a function such as "square(x)". The text is compiled when it is first
  // used, and must outlive this.
  void Define(std::string_view head, std::string_view text);

  // A function of one quoted text, such as joints("left_*"). Each call is then a name of its own.
  void DefineLookup(const std::string& name, Lookup lookup) { lookups_[name] = std::move(lookup); }
  // The names that an error offers.
  void Advertise(std::vector<std::string> names) { advertised_ = std::move(names); }
  bool Knows(std::string_view name) const {
    return names_.contains(name) || definitions_.contains(name);
  }

  // An error names the column. `parameters` hide other names.
  absl::StatusOr<ExpressionValue> Compile(std::string_view text, const Names& parameters = {});
  // Of the last Compile that failed.
  const Mistake& mistake() const { return mistake_; }
  // The names that texts have read since the last call. A definition's own count on its first use.
  std::set<std::string, std::less<>> TakeUsedNames() { return std::exchange(used_, {}); }
  // The numbers of a name that has been used, if they are constants.
  std::optional<std::vector<double>> ConstantsOf(const std::string& name) const;
  // For a text that is known to compile.
  ExpressionValue Builtin(std::string_view text, const Names& parameters = {}) {
    return Compile(text, parameters).value();
  }

  // Has the program write the value's numbers to these rows.
  void Output(const ExpressionValue& value, std::span<Lanes> rows);
  // Of the outputs since the last call.
  BatchProgram TakeProgram() { return graph_.Compile(std::exchange(outputs_, {})); }

 private:
  friend class ExpressionParser;
  struct Definition {
    std::vector<std::string> parameters;
    std::string_view text;
  };

  OperationGraph graph_;
  Names names_;
  std::map<std::string, Definition, std::less<>> definitions_;
  std::map<std::string, Lookup, std::less<>> lookups_;
  std::vector<std::string> advertised_;
  std::set<std::string, std::less<>> used_;
  Mistake mistake_;
  // The size of the graph at which the text in hand is refused.
  size_t graph_limit_ = 0;
  std::vector<OperationGraph::Output> outputs_;
};

}  // namespace stride

#endif  // STRIDE_COMMON_EXPRESSION_COMPILER_H_
