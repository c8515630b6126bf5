#ifndef STRIDE_SERVICES_TRAINING_ACTOR_CLIENT_H_
#define STRIDE_SERVICES_TRAINING_ACTOR_CLIENT_H_

#include <functional>
#include <memory>
#include <string>

#include "actor/env/compiled_task.h"
#include "common/policy/network.h"
#include "learner/run/run_folder.h"

namespace stride {

struct ActorOptions {
  std::string learner;
  Path token, certs;
  int threads = 1;
  // Waits for another run when one is complete.
  bool stay = false;
};

// What one thread of an actor does with an item.
using DoWork = std::function<void(const v1::WorkItem&, const Network&, v1::WorkResult*)>;

struct ActorHooks {
  Notify notify;
  // Makes each thread's DoWork. Without it, that is a Worker's.
  std::function<DoWork(const std::shared_ptr<const CompiledTask>&)> make_worker{};
  // Called from any thread.
  std::function<void(bool connected)> on_connection{};
  std::function<void(const v1::WorkResult&)> on_result{};
};

// Works for a learner, through any number of lost connections, until its training is complete or
// it turns this actor away.
absl::Status RunActor(const ActorOptions& options, const ActorHooks& hooks);

}  // namespace stride

#endif  // STRIDE_SERVICES_TRAINING_ACTOR_CLIENT_H_
