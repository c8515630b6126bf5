#include "services/reports/page.h"

#include "absl/strings/str_replace.h"
#include "actor/evaluation/animation.h"
#include "common/task/task.h"
#include "learner/run/curriculum.h"
#include "learner/run/run_folder.h"
#include "learner/run/run_state.h"
#include "services/evaluation/assessment.h"
#include "services/platform/process.h"
#include "services/platform/resolve_names.h"
#include "services/reports/curves.h"

namespace stride {

namespace {

constexpr double kAnimationS = 8;

// Tenths of a millimetre are plenty, and a third of the text.
void Shorten(Json& json) {
  if (json.is_number_float()) json = std::round(json.get<double>() * 1e4) / 1e4;
  if (!json.is_structured()) return;
  for (Json& part : json) Shorten(part);
}

}  // namespace

absl::StatusOr<std::string> RenderPage(const Json& data) {
  const Path web = ConfigsPath().parent_path() / "web";
  ABSL_ASSIGN_OR_RETURN(const std::string script, ReadFile(web / "page.js", 16 << 20));
  ABSL_ASSIGN_OR_RETURN(const std::string style, ReadFile(web / "page.css", 16 << 20));
  // With no "<" in it, no text in the data can end its element.
  return absl::StrCat(
      "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport "
      "content='width=device-width'>",
      "<title>Stride</title><link rel=icon href=data:,><style>", style, "</style><main></main>\n",
      "<script id=data type=application/json>", absl::StrReplaceAll(Dump(data), {{"<", "\\u003c"}}),
      "</script>\n<script>", script, "</script></html>\n");
}

Json StateJson(const v1::Checkpoint& state) {
  const v1::Task& task = state.bundle().task();
  const v1::EvaluationState& evaluation = state.evaluation();
  Json curricula = Json::object();
  for (const std::string& name : SortedKeys(state.curricula())) {
    const v1::CurriculumState& curriculum = state.curricula().at(name);
    curricula[name] = {{"level", CurriculumValue(task, name, curriculum.stage())},
                       {"stage", curriculum.stage()},
                       {"stages", LastStage(task.curricula().at(name))},
                       {"waits_for", UnmetCondition(task.curricula().at(name), curriculum)},
                       {"verdicts", ToJson(curriculum)["verdicts"]}};
  }
  const bool walked = evaluation.has_seconds_to_walk();
  return {
      {"task", state.bundle().name()},
      {"seed", task.seed()},
      {"steps", StepsOf(state)},
      {"updates", state.updates()},
      {"weights_sha256", WeightsSha256(state)},
      {"elapsed_s", state.elapsed_s()},
      {"walks", FinalVerdict(state).walks()},
      {"seconds_to_walk", walked ? Json(evaluation.seconds_to_walk()) : Json()},
      {"steps_to_walk", walked ? Json(evaluation.steps_to_walk()) : Json()},
      {"final_policy_update", FinalWeights(state).version()},
      {"final_policy_test", walked || IsJudged(state) ? VerdictJson(FinalVerdict(state)) : Json()},
      {"final_policy_judged_by_mujoco", IsJudged(state)},
      {"curricula", curricula},
      {"diverged_steps", state.diverged_steps()},
      {"skipped_updates", state.skipped_updates()},
      {"reproducible", state.not_reproducible().empty()},
      {"not_reproducible_because", state.not_reproducible()},
      {"compute", ToJson(state.compute())},
      {"command", state.command()},
      {"versions",
       {{"stride", state.stride_version()},
        {"checkpoint_format", kCheckpointFile.format_version},
        {"policy_format", kPolicyFile.format_version}}}};
}

absl::StatusOr<Json> AnimationJson(const Policy& policy) {
  ABSL_ASSIGN_OR_RETURN(const auto compiled, CompiledTaskOf(policy));
  ABSL_ASSIGN_OR_RETURN(const v1::Animation animation,
                        RecordAnimation(compiled, policy.network(), kAnimationS));
  Json json = ToJson(animation);
  Shorten(json);
  return json;
}

absl::StatusOr<Path> WriteReport(const Path& run, const v1::Checkpoint& state, ReportDepth depth) {
  const bool thorough = depth == ReportDepth::kThorough;
  ABSL_ASSIGN_OR_RETURN(const auto policy, Policy::Load(FinalPolicyPath(run)));
  Json data = {{"kind", "run"},
               {"name", RunName(run)},
               {"state", StateJson(state)},
               {"curves", Curves::Of(run, state.updates()).ToJson()}};
  ABSL_ASSIGN_OR_RETURN(data["animation"], AnimationJson(*policy));
  ABSL_ASSIGN_OR_RETURN(const Subject subject, Subject::Of(*policy));
  ABSL_ASSIGN_OR_RETURN(
      data["test"], Assess(subject, {.conditions = {},
                                     .recovery = thorough,
                                     .grid = thorough,
                                     .quick_sweeps = true,
                                     .batched = !thorough && !IsJudged(state),
                                     .verdict = IsJudged(state) ? std::optional(FinalVerdict(state))
                                                                : std::nullopt}));
  for (const JointSpec& joint : subject.compiled->test_robot->joints)
    data["torque_limits_nm"][joint.name] = joint.torque_limit_nm;
  data["total_steps"] = state.bundle().task().steps();
  ABSL_ASSIGN_OR_RETURN(const std::string page, RenderPage(data));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(run / "report.html", page));
  return run / "report.html";
}

}  // namespace stride
