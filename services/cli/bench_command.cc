#include "services/cli/bench_command.h"

#include "actor/evaluation/engine_timing.h"
#include "actor/worker.h"
#include "common/clock.h"
#include "common/task/task.h"
#include "learner/nn/matmul_floor.h"
#include "learner/nn/ppo.h"
#include "learner/run/run_state.h"
#include "services/platform/json.h"
#include "services/platform/process.h"

namespace stride {

namespace {

constexpr int kWarmUpUpdates = 3;

// Sums over the updates after the warm-up.
class Meter final : public TrainingObserver {
 public:
  explicit Meter(double seconds) : seconds_(seconds) {}

  void OnUpdate(const UpdateReport& report, const v1::Checkpoint& /*state*/) override {
    if (report.updates <= kWarmUpUpdates) {
      start_s_ = SteadySeconds();
      start_cpu_s_ = ProcessCpuSeconds();
      return;
    }
    steps += report.batch_steps;
    wall_s = SteadySeconds() - start_s_;
    learner_cpu_s = ProcessCpuSeconds() - start_cpu_s_;
    update_cpu_s += report.learn_cpu_s;
    rollout_cpu_s += report.cost.cpu_s();
    actors_cpu_s += report.cost.process_cpu_s();
    learn_s += report.learn_s;
  }
  bool WantsToStop() const override { return wall_s >= seconds_; }

  double steps = 0, wall_s = 0, learn_s = 0;
  double learner_cpu_s = 0, update_cpu_s = 0, actors_cpu_s = 0, rollout_cpu_s = 0;

 private:
  double seconds_, start_s_ = 0, start_cpu_s_ = 0;
};

// On one thread, with nothing else running.
absl::StatusOr<Json> TimeParts(v1::Checkpoint state) {
  constexpr double kEachS = 1;
  ABSL_ASSIGN_OR_RETURN(const auto compiled, CompiledTask::Create(state.bundle()));
  ABSL_ASSIGN_OR_RETURN(const Network network,
                        NetworkFor(*compiled, LatestWeights(state).network()));
  const v1::Task& task = state.bundle().task();
  Worker worker(compiled);
  std::vector<v1::Segment> segments(ShardCount(task));
  double steps = 0, rollout_s = 0, physics_s = 0, inference_s = 0, coding_s = 0;
  v1::WorkResult result;
  while (rollout_s < kEachS) {
    for (int first = 0; v1::Segment& segment : segments) {
      v1::WorkItem item;
      const int end = std::min(first + task.rollout().shard_size(), state.environments_size());
      for (; first < end; ++first) item.mutable_rollout()->add_states(state.environments(first));
      {
        // By the same clock as its parts, which a busy machine would otherwise make longer than it.
        const ScopedTimer timer(&rollout_s);
        worker.Do(item, network, &result);
      }
      steps += result.segment().rewards_size();
      physics_s += result.cost().physics_s();
      inference_s += result.cost().inference_s();
      const ScopedTimer timer(&coding_s);
      if (!item.ParseFromString(item.SerializeAsString()) ||
          !segment.ParseFromString(result.segment().SerializeAsString())) {
        return absl::InternalError("a message does not parse");
      }
    }
  }
  state.mutable_compute()->set_threads(1);
  ABSL_ASSIGN_OR_RETURN(const auto ppo, MakePpo(state, compiled->shape));
  ppo->Update(segments, 0);
  double update_s = 0, updates = 0;
  for (; update_s < kEachS; ++updates) {
    const ScopedTimer timer(&update_s);
    ppo->Update(segments, 0);
  }
  Json parts{{"physics", 1e6 * physics_s / steps},
             {"environment", 1e6 * (rollout_s - physics_s - inference_s) / steps},
             {"inference", 1e6 * inference_s / steps},
             {"serialization", 1e6 * coding_s / steps},
             {"ppo_update", 1e6 * update_s / (updates * BatchSteps(task))},
             {"matrix_product_floor", 1e6 * MatmulFloorS(state, compiled->shape)}};
  Json engine{{"name", compiled->engine == v1::ENGINE_BATCHED ? "batched" : "mujoco"}}, speedup;
  if (compiled->engine == v1::ENGINE_BATCHED) {
    const EngineTimes times = TimeEngines(compiled, network, 2 * kEachS);
    engine.update({{"instruction_set", InstructionSet()},
                   {"lanes", VectorWidth()},
                   {"microseconds_per_physics_step", times.batched_us},
                   {"microseconds_per_mj_step", times.mj_step_us}});
    speedup = times.mj_step_us / times.batched_us;
  }
  return Json{{"microseconds_per_step", parts}, {"engine", engine}, {"physics_speedup", speedup}};
}

}  // namespace

absl::Status BenchCommand(TrainOptions options, double seconds, bool as_json) {
  const ScratchFolder folder;
  options.run.out = folder.path();
  options.run.settings.insert(options.run.settings.end(),
                              {"evaluation.every_steps=0", "evaluation.every_steps_once_passed=0"});
  options.steps = int64_t{1} << 50;
  options.quiet = true;
  Say(absl::StrCat("training for ", seconds, " s, then timing the parts"));
  Meter meter(seconds);
  ABSL_ASSIGN_OR_RETURN(const TrainOutcome outcome, Train(options, {&meter}));
  if (!meter.WantsToStop()) return absl::CancelledError("stopped early");
  ABSL_ASSIGN_OR_RETURN(const Json timed, TimeParts(outcome.state));
  const Json& parts = timed["microseconds_per_step"];

  const v1::Compute& compute = outcome.state.compute();
  const double cpu_s = meter.learner_cpu_s + meter.actors_cpu_s;
  const double actor_us = parts["physics"].get<double>() + parts["environment"].get<double>() +
                          parts["inference"].get<double>();
  const double update_us = parts["ppo_update"];
  Print({{"task", outcome.state.bundle().name()},
         {"steps_per_second", meter.steps / meter.wall_s},
         {"cores", UsableCores()},
         {"cores_busy_fraction", cpu_s / (meter.wall_s * UsableCores())},
         {"transport_cpu_fraction", 1 - (meter.update_cpu_s + meter.rollout_cpu_s) / cpu_s},
         {"microseconds_per_step", parts},
         {"physics_speedup", timed["physics_speedup"]},
         {"engine", timed["engine"]},
         {"limited_by", meter.learn_s > 0.9 * meter.wall_s ? "learner" : "actors"},
         {"actor_cores_per_learner_core", actor_us / update_us},
         {"compute", ToJson(compute)}},
        as_json);
  return absl::OkStatus();
}

}  // namespace stride
