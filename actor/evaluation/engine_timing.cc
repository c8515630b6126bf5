#include "actor/evaluation/engine_timing.h"

#include "actor/env/environment.h"

namespace stride {

namespace {

class TimedEpisodes {
 public:
  TimedEpisodes(const std::shared_ptr<const CompiledTask>& compiled, v1::Engine engine, int lanes)
      : lanes_(lanes),
        environment_(compiled, compiled->robot, engine, WithoutCurricula(compiled->bundle.task())),
        noise_(compiled->path.joints()) {
    for (int lane = 0; lane < lanes; ++lane) environment_.Seed(lane, lane, 0);
    environment_.Reset(FirstLanes(lanes));
  }

  void RunUntil(double physics_s, const Network& network) {
    while (environment_.simulation().engine().seconds() < physics_s) {
      environment_.Observe(FirstLanes(lanes_));
      const std::span<const float> means = environment_.stepper().Infer(network, lanes_);
      actions_.assign(means.begin(), means.end());
      environment_.random().FillNormal(Stream::kActionNoise, noise_);
      for (size_t i = 0, joints = noise_.size(); i < actions_.size(); ++i)
        actions_[i] += network.action_std()[i % joints] * noise_[i % joints][i / joints];
      environment_.Reset(environment_.Step(FirstLanes(lanes_), actions_).Ended());
      robot_steps_ += lanes_ * environment_.simulation().robot().substeps;
    }
  }
  double Microseconds() {
    return 1e6 * environment_.simulation().engine().seconds() / robot_steps_;
  }

 private:
  static v1::Task WithoutCurricula(v1::Task task) {
    task.clear_curricula();
    return task;
  }

  const int lanes_;
  Environment environment_;
  std::vector<Lanes> noise_;
  std::vector<float> actions_;
  double robot_steps_ = 0;
};

}  // namespace

EngineTimes TimeEngines(const std::shared_ptr<const CompiledTask>& compiled, const Network& network,
                        double seconds) {
  // Short turns, so that a change in the machine's speed meets both alike.
  constexpr int kTurns = 20;
  TimedEpisodes mujoco(compiled, v1::ENGINE_MUJOCO, 1),
      batched(compiled, v1::ENGINE_BATCHED, kLanes);
  for (int turn = 1; turn <= kTurns; ++turn) {
    for (TimedEpisodes* episodes : {&mujoco, &batched})
      episodes->RunUntil(seconds * turn / kTurns, network);
  }
  return {mujoco.Microseconds(), batched.Microseconds()};
}

}  // namespace stride
