#ifndef STRIDE_LEARNER_DISPATCH_WORK_EXCHANGE_H_
#define STRIDE_LEARNER_DISPATCH_WORK_EXCHANGE_H_

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "common/base/status.h"
#include "learner/dispatch/work_queue.h"
#include "stride/v1/task.pb.h"

namespace stride {

struct ActorInfo {
  std::string name;
  int threads = 1;
  // Whether its probe matched the run's.
  bool reproduces = true;
  int64_t results = 0;
};

struct FleetStatus {
  std::vector<ActorInfo> actors;
  int threads = 0, waiting_jobs = 0;
  int64_t reissued_jobs = 0, rejected_results = 0;
};

// Where the trainer's thread and the actors' connections meet. Thread-safe.
class WorkExchange {
 public:
  struct Finished {
    JobPtr job;
    // Has `error` only if the job failed too many times.
    v1::WorkResult result;
    // The name of the actor, if it may compute differently from the others.
    std::string unlike_actor;
  };

  WorkExchange(v1::Task task, v1::TensorSpec shape)
      : task_(std::move(task)), shape_(std::move(shape)) {}

  // The trainer's side. Submit gives the item its id and weights version, and returns the id.
  int64_t Submit(v1::WorkItem item, std::shared_ptr<const v1::Weights> weights);
  // Blocks for at most `timeout_s`. Call it often: it is also what notices late jobs.
  std::optional<Finished> Take(double timeout_s);
  // Makes every Next return null, now and from now on.
  void Close();

  // A connection's side.
  ActorId Join(ActorInfo info);
  void Leave(ActorId actor);
  // Blocks until there is a job for the actor. Null once it has left or the exchange is closed.
  JobPtr Next(ActorId actor);
  // After an error the actor is not to be trusted, and must leave.
  absl::Status Deliver(ActorId actor, v1::WorkResult result);

  FleetStatus Status() const;

 private:
  struct Connection {
    ActorInfo info;
    std::deque<JobPtr> outbox;
    absl::CondVar wake;
    // Why its last result was refused, if it was.
    std::string rejection;
  };

  void Dispatch() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const v1::Task task_;
  const v1::TensorSpec shape_;
  mutable absl::Mutex mutex_;
  WorkQueue queue_ ABSL_GUARDED_BY(mutex_);
  std::map<ActorId, std::shared_ptr<Connection>> connections_ ABSL_GUARDED_BY(mutex_);
  std::deque<Finished> finished_ ABSL_GUARDED_BY(mutex_);
  int64_t last_id_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t rejected_results_ ABSL_GUARDED_BY(mutex_) = 0;
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_DISPATCH_WORK_EXCHANGE_H_
