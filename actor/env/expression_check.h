#ifndef STRIDE_ACTOR_ENV_EXPRESSION_CHECK_H_
#define STRIDE_ACTOR_ENV_EXPRESSION_CHECK_H_

#include <memory>
#include <optional>

#include "actor/model/robot_model.h"
#include "common/expression/compiler.h"
#include "common/task/diagnostics.h"
#include "stride/v1/rollout.pb.h"

namespace stride {

// Tries a task's own expressions on its robot, so that each is known to compile wherever it is
// used. Mistakes go to `diagnostics`, which like the task must outlive it.
class ExpressionCheck {
 public:
  // The interface's inputs are ignored.
  ExpressionCheck(const v1::Task& task, std::shared_ptr<const RobotModel> robot,
                  v1::PolicyInterface interface, Diagnostics* diagnostics);
  ~ExpressionCheck();

  void CheckRewardsAndFalls();
  // Adds the constants that a policy's input needs on a robot. Returns how it mirrors, or nothing
  // after a mistake.
  std::optional<v1::MirrorMap> CheckInput(const std::string& key, bool of_critic,
                                          v1::PolicyInput* input);

 private:
  struct Batch;

  // Made on first use, since most tasks have no expression of their own. Null if it cannot be.
  const Batch* batch();
  // The number of numbers that the text gives; or 0 after a mistake.
  int Try(const std::string& key, const std::string& text,
          const std::map<std::string, double>& parameters, ExpressionCompiler* compiler);
  void CheckScalar(const std::string& key, const std::string& text,
                   const std::map<std::string, double>& parameters);

  const v1::Task& task_;
  const std::shared_ptr<const RobotModel> robot_;
  v1::PolicyInterface interface_;
  Diagnostics& diagnostics_;
  std::unique_ptr<Batch> batch_;
  // Those of the last text that was tried.
  std::set<std::string, std::less<>> used_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_EXPRESSION_CHECK_H_
