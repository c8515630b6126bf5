#ifndef STRIDE_TESTS_INSTRUCTION_SETS_H_
#define STRIDE_TESTS_INSTRUCTION_SETS_H_

#include "gtest/gtest.h"
#include "hwy/targets.h"

namespace stride {

// A fixture whose vector code runs with the instruction set of its parameter.
class OnInstructionSet : public testing::TestWithParam<int64_t> {
 protected:
  OnInstructionSet() { hwy::SetSupportedTargetsForTest(GetParam()); }
  ~OnInstructionSet() override { hwy::SetSupportedTargetsForTest(0); }
};

// Those that were compiled and that this CPU has, which include the plain one with one lane.
#define STRIDE_ON_EVERY_INSTRUCTION_SET(suite)                         \
  INSTANTIATE_TEST_SUITE_P(                                            \
      , suite, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()), \
      [](const auto& test) { return std::string(hwy::TargetName(test.param)); })

}  // namespace stride

#endif  // STRIDE_TESTS_INSTRUCTION_SETS_H_
