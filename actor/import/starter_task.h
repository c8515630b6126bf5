#ifndef STRIDE_ACTOR_IMPORT_STARTER_TASK_H_
#define STRIDE_ACTOR_IMPORT_STARTER_TASK_H_

#include <string>

#include "actor/import/anatomy.h"

namespace stride {

// The text of a task that scales the recipe `robust` to this robot.
std::string StarterTask(const Anatomy& anatomy, const v1::Robot& robot, const ImportTuning& tuning);

double GaitPeriodS(const Anatomy& anatomy, const ImportTuning& tuning);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_STARTER_TASK_H_
