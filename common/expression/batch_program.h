#ifndef STRIDE_COMMON_EXPRESSION_BATCH_PROGRAM_H_
#define STRIDE_COMMON_EXPRESSION_BATCH_PROGRAM_H_

#include <vector>

#include "common/lanes/lanes.h"

namespace stride {

// Truth is 1 and falsehood 0.
enum class Operation : uint8_t {
  kCopy,
  kAdd,
  kSubtract,
  kMultiply,
  kMultiplyAdd,
  kDivide,
  kMin,
  kMax,
  kAbs,
  kFloor,
  kLess,
  kLessOrEqual,
  kEqual,
  kIf,
  kSqrt,
  kExp,
  kLog,
  kSin,
  kCos,
  kAsin,
  kAtan2,
};

// A straight line of operations on rows of a batch, which reads and writes them where they lie.
class BatchProgram {
 public:
  struct Instruction {
    Operation operation;
    Lanes* result;
    std::array<const Lanes*, 3> operands;
  };

  BatchProgram() = default;
  // `own_rows` are its constants and intermediate results, which instructions point into.
  BatchProgram(std::vector<Instruction> instructions, std::vector<Lanes> own_rows)
      : instructions_(std::move(instructions)), own_rows_(std::move(own_rows)) {}
  BatchProgram(BatchProgram&&) = default;
  BatchProgram& operator=(BatchProgram&&) = default;

  // Never allocates.
  void Run() { Run(instructions_); }
  static void Run(std::span<const Instruction> instructions);

 private:
  std::vector<Instruction> instructions_;
  std::vector<Lanes> own_rows_;
};

}  // namespace stride

#endif  // STRIDE_COMMON_EXPRESSION_BATCH_PROGRAM_H_
