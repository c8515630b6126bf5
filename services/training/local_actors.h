#ifndef STRIDE_SERVICES_TRAINING_LOCAL_ACTORS_H_
#define STRIDE_SERVICES_TRAINING_LOCAL_ACTORS_H_

#include <sys/types.h>

#include <string>
#include <vector>

#include "learner/trainer.h"

namespace stride {

// Actor processes on this machine. One that dies is replaced, and all end with this object or with
// the thread that made it.
class LocalActors final : public TrainingObserver {
 public:
  // `arguments` tell `stride actor` how to reach the learner.
  LocalActors(int count, const std::vector<std::string>& arguments);
  ~LocalActors() override;

  void OnUpdate(const UpdateReport& report, const v1::Checkpoint& state) override;
  void OnIdle() override { Supervise(); }
  bool WantsToStop() const override { return !status().ok(); }

  // An error once actors keep dying with no update in between.
  absl::Status status() const;

 private:
  void Supervise();

  std::vector<std::string> arguments_;
  // Zero where there is no process.
  std::vector<pid_t> processes_;
  size_t starts_since_update_ = 0;
};

// For a process that LocalActors started: ties its life to the parent's, and lets the learner go
// first, since every actor ends up waiting for it.
void BecomeLocalActor(pid_t parent);

}  // namespace stride

#endif  // STRIDE_SERVICES_TRAINING_LOCAL_ACTORS_H_
