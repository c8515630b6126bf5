#ifndef STRIDE_ACTOR_ENV_EXPRESSION_MIRROR_H_
#define STRIDE_ACTOR_ENV_EXPRESSION_MIRROR_H_

#include <optional>

#include "actor/model/robot_model.h"
#include "common/expression/compiler.h"
#include "common/policy/inputs.h"
#include "stride/v1/rollout.pb.h"

namespace stride {

v1::MirrorMap MirrorOf(const InputLayout& layout, const RobotModel& robot);

// How an expression's numbers change in a step's mirror image, found by trying it on random steps.
// Nothing if they become other numbers altogether. `signals` is from BindStepSignals, has compiled
// nothing else, and must be able to compile the text with these parameters.
std::optional<v1::MirrorMap> MirrorOf(std::string_view text,
                                      const std::map<std::string, double>& parameters,
                                      const ExpressionCompiler& signals, const RobotModel& robot);

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_EXPRESSION_MIRROR_H_
