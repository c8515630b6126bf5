// The learner's side of curricula: when each moves, and what holds it back.
#ifndef STRIDE_LEARNER_RUN_CURRICULUM_H_
#define STRIDE_LEARNER_RUN_CURRICULUM_H_

#include <span>
#include <string>

#include "stride/v1/checkpoint.pb.h"

namespace stride {

using CurriculumStates = google::protobuf::Map<std::string, v1::CurriculumState>;

CurriculumStates StartCurricula(const v1::Task& task);

// Moves scheduled curricula, and gated ones whose window the batch's episodes fill. A new stage
// applies from `next_planned_batch`, and only episodes begun from then on count toward the next.
void AdvanceCurricula(const v1::Task& task, std::span<const v1::Segment> segments,
                      int64_t next_planned_batch, CurriculumStates* states);

v1::Levels LevelsOf(const CurriculumStates& states);

// The condition that the last verdict missed, such as "tracking 0.61, needs 0.65"; or nothing.
std::string UnmetCondition(const v1::Curriculum& config, const v1::CurriculumState& state);

}  // namespace stride

#endif  // STRIDE_LEARNER_RUN_CURRICULUM_H_
