#ifndef STRIDE_SERVICES_PYTHON_VECTOR_ENVIRONMENT_H_
#define STRIDE_SERVICES_PYTHON_VECTOR_ENVIRONMENT_H_

#include <mutex>

#include "actor/env/environment.h"
#include "learner/run/curriculum.h"
#include "services/python/worker_team.h"

namespace stride {

// Many of a task's training environments, stepped together for a learner in another language. The
// results do not depend on the number of threads. Calls from several threads take turns.
class VectorEnvironment {
 public:
  // The caller's arrays, with a row for each environment.
  struct Observations {
    float *policy, *critic;
  };
  struct Results {
    Observations observations;
    float *rewards, *terms;
    bool *fell, *timed_out, *diverged;
  };

  VectorEnvironment(std::shared_ptr<const CompiledTask> compiled, int count, int threads);

  // Begins new episodes in the chosen environments, or if that is null in all. A first episode has
  // a random length, so that time-outs do not come all at once.
  void Reset(uint64_t seed, const bool* chosen, const Observations& out);
  // An environment whose episode ends begins another, and its last observation is kept below.
  void Step(const float* actions, const Results& out);
  std::span<float> final_policy_rows() { return final_policy_; }
  std::span<float> final_critic_rows() { return final_critic_; }

  // Curricula move as in training, until they are set.
  std::map<std::string, int> Stages();
  absl::Status SetStage(const std::string& curriculum, int stage);

  const CompiledTask& compiled() const { return *compiled_; }
  int count() const { return count_; }
  int critic_size() const { return compiled_->shape.critic_mirror().sources_size(); }

 private:
  struct Batch {
    explicit Batch(const std::shared_ptr<const CompiledTask>& compiled) : environment(compiled) {}

    Environment environment;
    std::array<v1::FinishedEpisode, kLanes> episodes{};
  };

  LaneMask LanesOf(int batch) const {
    return FirstLanes(std::min(kLanes, count_ - batch * kLanes));
  }
  void StepBatch(int batch, const float* actions, const Results& out);
  void BeginEpisodes(int batch, LaneMask lanes);
  void Write(int batch, LaneMask lanes, const Observations& out);
  void MoveCurricula();

  const std::shared_ptr<const CompiledTask> compiled_;
  const int count_;
  std::mutex mutex_;
  WorkerTeam team_;
  std::vector<std::unique_ptr<Batch>> batches_;
  std::vector<float> final_policy_, final_critic_;
  // The task with a batch of one step of these environments, and each batch's finished episodes.
  v1::Task paced_;
  std::vector<v1::Segment> finished_;
  int64_t steps_ = 0;
  CurriculumStates moving_;
  v1::Levels levels_;
  bool levels_changed_ = true;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_PYTHON_VECTOR_ENVIRONMENT_H_
