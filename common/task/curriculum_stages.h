// What a curriculum's stages are, and when a schedule reaches them.
#ifndef STRIDE_COMMON_TASK_CURRICULUM_STAGES_H_
#define STRIDE_COMMON_TASK_CURRICULUM_STAGES_H_

#include <string>
#include <vector>

#include "stride/v1/rollout.pb.h"
#include "stride/v1/task.pb.h"

namespace stride {

// Otherwise it is gated on performance.
inline bool IsScheduled(const v1::Curriculum& curriculum) {
  return curriculum.has_over_steps() || curriculum.has_over_fraction() ||
         !curriculum.at_steps().empty() || !curriculum.points().empty();
}
// The stage at which the task's own values are in force.
inline int LastStage(const v1::Curriculum& curriculum) {
  return curriculum.stages() * std::max(1, curriculum.points_size() - 1);
}

// In name order.
std::vector<std::string> MovedKeys(const v1::Curriculum& curriculum);
// The step counts at which a schedule begins, turns and ends. Empty for a gate.
std::vector<double> TurningSteps(const v1::Task& task, const v1::Curriculum& curriculum);
// A gate is at stage 0.
int StageAt(const v1::Task& task, const v1::Curriculum& curriculum, double steps);
v1::Levels LevelsAt(const v1::Task& task, double steps);

// The task as its curricula make it at these levels. A curriculum with no level is at stage 0.
v1::Task TaskAt(const v1::Task& task, const v1::Levels& levels);
// Tasks among which every key takes its least and its greatest value.
std::vector<v1::Task> ExtremesOf(const v1::Task& task);
// A curriculum's level as users see it: the value of the first, in name order, of its keys.
double CurriculumValue(const v1::Task& task, const std::string& name, int stage);

}  // namespace stride

#endif  // STRIDE_COMMON_TASK_CURRICULUM_STAGES_H_
