#include "learner/run/curriculum.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "common/task/task.h"

namespace stride {

namespace {

constexpr int kVerdictsKept = 5;

void Decide(const v1::Curriculum& config, int64_t next_planned_batch, v1::CurriculumState* state) {
  const double tracking = state->tracking_sum() / state->episodes();
  const double alive = state->alive_sum() / state->episodes();
  int stage = state->stage();
  if (tracking > config.raise_above().tracking() && alive > config.raise_above().alive()) ++stage;
  if (tracking < config.lower_below().tracking() || alive < config.lower_below().alive()) --stage;
  stage = std::clamp(stage, 0, config.stages());

  if (state->verdicts_size() == kVerdictsKept) state->mutable_verdicts()->DeleteSubrange(0, 1);
  v1::CurriculumVerdict* verdict = state->add_verdicts();
  verdict->set_stage(state->stage());
  verdict->set_tracking(tracking);
  verdict->set_alive(alive);
  verdict->set_change(stage - state->stage());
  if (stage != state->stage()) state->set_since_batch(next_planned_batch);
  state->set_stage(stage);
  state->set_episodes(0);
  state->set_tracking_sum(0);
  state->set_alive_sum(0);
}

}  // namespace

CurriculumStates StartCurricula(const v1::Task& task) {
  CurriculumStates states;
  for (const auto& [name, config] : task.curricula()) {
    if (config.enabled()) states[name].set_stage(StageAt(task, config, 0));
  }
  return states;
}

void AdvanceCurricula(const v1::Task& task, std::span<const v1::Segment> segments,
                      int64_t next_planned_batch, CurriculumStates* states) {
  const double full_steps = ControlSteps(task, task.episode().length_s());
  for (auto& [name, state] : *states) {
    const v1::Curriculum& config = task.curricula().at(name);
    if (IsScheduled(config)) {
      state.set_stage(
          StageAt(task, config, static_cast<double>(next_planned_batch * BatchSteps(task))));
      continue;
    }
    for (const v1::Segment& segment : segments) {
      for (const v1::FinishedEpisode& episode : segment.episodes()) {
        if (episode.cut_short() || episode.start_batch() < state.since_batch()) continue;
        state.set_episodes(state.episodes() + 1);
        state.set_tracking_sum(state.tracking_sum() + episode.tracking_sum() / full_steps);
        state.set_alive_sum(state.alive_sum() + episode.steps() / full_steps);
        if (state.episodes() == config.episodes()) Decide(config, next_planned_batch, &state);
      }
    }
  }
}

v1::Levels LevelsOf(const CurriculumStates& states) {
  v1::Levels levels;
  for (const auto& [name, state] : states) (*levels.mutable_stages())[name] = state.stage();
  return levels;
}

std::string UnmetCondition(const v1::Curriculum& config, const v1::CurriculumState& state) {
  if (state.stage() == LastStage(config) || state.verdicts().empty()) return "";
  const v1::CurriculumVerdict& last = *state.verdicts().rbegin();
  const v1::Performance& needed = config.raise_above();
  if (last.alive() <= needed.alive()) {
    return absl::StrFormat("alive %.2f, needs %g", last.alive(), needed.alive());
  }
  if (last.tracking() <= needed.tracking()) {
    return absl::StrFormat("tracking %.2f, needs %g", last.tracking(), needed.tracking());
  }
  return "";
}

}  // namespace stride
