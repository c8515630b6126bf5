#include "common/expression/operation_graph.h"

#include <algorithm>
#include <bit>

namespace stride {

using Node = OperationGraph::Node;

Node OperationGraph::Intern(const Entry& entry) {
  const auto [place, added] = known_.emplace(entry, nodes_.size());
  if (added) nodes_.push_back(entry);
  return place->second;
}

Node OperationGraph::Constant(double value) {
  return Intern({.constant_bits = std::bit_cast<uint32_t>(static_cast<float>(value))});
}

Node OperationGraph::Row(const Lanes* row) { return Intern({.row = row}); }

std::optional<float> OperationGraph::ConstantOf(Node node) const {
  if (node < 0 || !nodes_[node].constant_bits) return std::nullopt;
  return std::bit_cast<float>(*nodes_[node].constant_bits);
}

Node OperationGraph::Apply(Operation operation, Node a, Node b, Node c) {
  if (const std::optional<Node> node = Shortcut(operation, a, b, c)) return *node;
  return Intern({.operation = operation, .operands = {a, b, c}});
}

std::optional<Node> OperationGraph::Shortcut(Operation operation, Node a, Node b, Node c) {
  using enum Operation;
  const std::optional<float> x = ConstantOf(a), y = ConstantOf(b), z = ConstantOf(c);
  if (x && (y || b < 0) && (z || c < 0)) {
    const Lanes3 operands{Lanes::All(*x), Lanes::All(y.value_or(0)), Lanes::All(z.value_or(0))};
    Lanes result;
    BatchProgram::Run({{{operation, &result, {&operands[0], &operands[1], &operands[2]}}}});
    return Constant(result[0]);
  }
  if (operation == kIf && x) return *x != 0 ? b : c;
  if (operation == kMultiply && (x == 0 || y == 1)) return a;
  if (operation == kMultiply && (y == 0 || x == 1)) return b;
  if (operation == kAdd && x == 0) return b;
  if ((operation == kAdd || operation == kSubtract) && y == 0) return a;
  if (operation == kDivide && y) return Apply(kMultiply, a, Constant(1.0 / *y));
  for (const auto& [product, other] : {std::pair{b, a}, {a, b}}) {
    if (operation != kAdd || nodes_[product].operation != kMultiply) continue;
    return Apply(kMultiplyAdd, nodes_[product].operands[0], nodes_[product].operands[1], other);
  }
  return std::nullopt;
}

std::vector<int> OperationGraph::CountUses(std::span<const Output> outputs) const {
  std::vector<int> uses(nodes_.size());
  for (const Output& output : outputs) ++uses[output.node];
  for (Node node = static_cast<Node>(nodes_.size()) - 1; node >= 0; --node) {
    for (const Node operand : nodes_[node].operands) {
      if (operand >= 0 && uses[node] > 0) ++uses[operand];
    }
  }
  return uses;
}

BatchProgram OperationGraph::Compile(std::span<const Output> outputs) const {
  std::vector<int> uses = CountUses(outputs);
  std::vector<Lanes*> written(nodes_.size());
  for (const Output& output : outputs) {
    if (nodes_[output.node].operands[0] >= 0) written[output.node] = output.row;
  }
  // Reserved in full, so that its rows never move. Spent ones are reused, to stay in the cache.
  std::vector<Lanes> own_rows;
  own_rows.reserve(nodes_.size() - std::ranges::count(uses, 0));
  std::vector<Lanes*> spent;
  std::vector<const Lanes*> places(nodes_.size());
  std::vector<BatchProgram::Instruction> instructions;
  for (Node node = 0; std::cmp_less(node, nodes_.size()); ++node) {
    const Entry& entry = nodes_[node];
    if (uses[node] == 0) continue;
    if (entry.operands[0] < 0) {
      places[node] =
          entry.row != nullptr ? entry.row : &own_rows.emplace_back(Lanes::All(*ConstantOf(node)));
      continue;
    }
    std::array<const Lanes*, 3> operands{};
    for (int i = 0; const Node operand : entry.operands) {
      operands[i++] = places[operand < 0 ? entry.operands[0] : operand];
      if (operand >= 0 && --uses[operand] == 0 && written[operand] != nullptr)
        spent.push_back(written[operand]);
    }
    if (written[node] == nullptr) {
      if (spent.empty()) spent.push_back(&own_rows.emplace_back());
      written[node] = spent.back();
      spent.pop_back();
    }
    places[node] = written[node];
    instructions.push_back({entry.operation, written[node], operands});
  }
  for (const auto& [node, row] : outputs) {
    if (const Lanes* from = places[node]; from != row)
      instructions.push_back({Operation::kCopy, row, {from, from, from}});
  }
  return {std::move(instructions), std::move(own_rows)};
}

}  // namespace stride
