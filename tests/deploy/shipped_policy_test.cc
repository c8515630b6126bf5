#include <gmock/gmock.h>

#include "common/policy/policy.h"

namespace stride {
namespace {

// Loading replays control steps that were recorded in training, so this also tests another CPU.
TEST(ShippedPolicyTest, EachGivesTheTargetsThatItGaveInTraining) {
  int loaded = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(Path(STRIDE_SOURCE_DIR) / "configs/policies")) {
    const auto policy = Policy::Load(file.path());
    ASSERT_TRUE(policy.ok()) << policy.status();
    EXPECT_TRUE((*policy)->description().verdict().passes()) << file.path();
    ++loaded;
  }
  EXPECT_GE(loaded, 6);
}

}  // namespace
}  // namespace stride
