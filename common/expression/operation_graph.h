#ifndef STRIDE_COMMON_EXPRESSION_OPERATION_GRAPH_H_
#define STRIDE_COMMON_EXPRESSION_OPERATION_GRAPH_H_

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "common/expression/batch_program.h"

namespace stride {

// Operations on single rows, as they are asked for. What is asked for twice is computed once, and
// what follows from constants is worked out at once.
class OperationGraph {
 public:
  using Node = int;

  Node Constant(double value);
  // The row must outlive the programs that read it.
  Node Row(const Lanes* row);
  Node Apply(Operation operation, Node a, Node b = -1, Node c = -1);

  std::optional<float> ConstantOf(Node node) const;
  size_t size() const { return nodes_.size(); }

  struct Output {
    Node node;
    // It may not be a row that the program reads.
    Lanes* row;
  };
  // A program that computes these, and nothing that they do not need.
  BatchProgram Compile(std::span<const Output> outputs) const;

 private:
  // A constant, a row, or an operation on earlier nodes.
  struct Entry {
    auto operator<=>(const Entry&) const = default;

    std::optional<uint32_t> constant_bits{};
    const Lanes* row = nullptr;
    Operation operation = Operation::kCopy;
    std::array<Node, 3> operands{-1, -1, -1};
  };

  Node Intern(const Entry& entry);
  std::optional<Node> Shortcut(Operation operation, Node a, Node b, Node c);
  // For each node, how many needed operations and outputs read it.
  std::vector<int> CountUses(std::span<const Output> outputs) const;

  std::vector<Entry> nodes_;
  std::map<Entry, Node> known_;
};

}  // namespace stride

#endif  // STRIDE_COMMON_EXPRESSION_OPERATION_GRAPH_H_
