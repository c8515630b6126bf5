#ifndef STRIDE_TESTS_SUPPORT_H_
#define STRIDE_TESTS_SUPPORT_H_

#include <memory>
#include <string>
#include <vector>

#include "actor/env/compiled_task.h"
#include "common/policy/policy.h"
#include "gmock/gmock.h"

namespace stride {

using ::testing::AllOf;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::Pointwise;

inline std::string ErrorOf(const absl::Status& status) { return std::string(status.message()); }
template <typename T>
std::string ErrorOf(const absl::StatusOr<T>& result) {
  return ErrorOf(result.status());
}

// Both match a Status or a StatusOr.
auto ErrorThat(const auto& matcher) {
  return testing::ResultOf("error", [](const auto& result) { return ErrorOf(result); }, matcher);
}
inline auto IsOk() { return ErrorThat(IsEmpty()); }
auto FailsWith(const auto&... parts) {
  return ErrorThat(AllOf(Not(IsEmpty()), HasSubstr(parts)...));
}

inline Path Configs() { return Path(STRIDE_SOURCE_DIR) / "configs"; }

absl::StatusOr<std::shared_ptr<const CompiledTask>> TryTask(
    const std::string& task, const std::vector<std::string>& settings = {});
// Throws if the task is refused.
std::shared_ptr<const CompiledTask> Task(const std::string& task,
                                         const std::vector<std::string>& settings = {});

// One hidden layer of seeded weights, within ±size.
v1::Network RandomWeights(const CompiledTask& compiled, double size, uint64_t seed = 1);
std::shared_ptr<const Policy> RandomPolicy(const CompiledTask& compiled, uint64_t seed = 1);

// Its name has a space and Chinese characters, as a user's may.
class TemporaryFolder : public ScratchFolder {
 public:
  TemporaryFolder() : ScratchFolder("stride 测试") {}
  Path Write(const std::string& name, std::string_view contents) const;
};

}  // namespace stride

#endif  // STRIDE_TESTS_SUPPORT_H_
