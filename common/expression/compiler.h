// A small language for inputs and rewards, which compiles to operations on a batch.
//
// A value is a list of entries, such as joints or feet, and each entry has one or more components.
// Operators and functions work on each number, and repeat a value with one entry or component to
// fit the other. `v.x` and `v.xy` pick components, `v[0]` an entry, and `v[mask]` those entries
// for which a constant mask is true.
#ifndef STRIDE_COMMON_EXPRESSION_COMPILER_H_
#define STRIDE_COMMON_EXPRESSION_COMPILER_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "common/expression/operation_graph.h"

namespace stride {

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

  // An error names the column. `parameters` hide other names.
  absl::StatusOr<ExpressionValue> Compile(std::string_view text, const Names& parameters = {});
  // For a text of Stride's own, which is known to compile.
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
  std::vector<OperationGraph::Output> outputs_;
};

}  // namespace stride

#endif  // STRIDE_COMMON_EXPRESSION_COMPILER_H_
