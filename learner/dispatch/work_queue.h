#ifndef STRIDE_LEARNER_DISPATCH_WORK_QUEUE_H_
#define STRIDE_LEARNER_DISPATCH_WORK_QUEUE_H_

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "stride/v1/rollout.pb.h"

namespace stride {

struct Job {
  v1::WorkItem item;
  std::shared_ptr<const v1::Weights> weights;
};
using JobPtr = std::shared_ptr<const Job>;
using ActorId = int64_t;

// Decides which actor does which job. It has no I/O, no clock and no lock.
//
// An actor holds at most two jobs for each thread, the second only when no thread anywhere is idle.
// A job whose holders have all left is handed out again at once; a late one, to an idle thread too.
// Only the first result counts.
class WorkQueue {
 public:
  struct Assignment {
    ActorId actor;
    JobPtr job;
  };
  enum class Completion { kFirst, kRepeat, kWillRetry, kGaveUp };
  static constexpr int kMaxFailures = 3, kMaxLosses = 6;

  // Jobs go out in the order of their items' ids, which must be unique.
  void Submit(JobPtr job);
  void Join(ActorId actor, int threads);
  // Returns a job that is given up: kMaxLosses actors have left with it, and no job was done
  // meanwhile. Otherwise null.
  JobPtr Leave(ActorId actor);

  std::vector<Assignment> Assign(double now_s);

  // The job with this id if the actor holds it, or null.
  JobPtr Held(ActorId actor, int64_t id) const;
  // For a job that the actor holds.
  Completion Complete(ActorId actor, int64_t id, bool succeeded, double now_s);

  int waiting() const { return static_cast<int>(waiting_.size()); }
  int threads() const;
  int64_t reissued() const { return reissued_; }

 private:
  struct Open {
    JobPtr job;
    int holders = 0, failures = 0, losses = 0;
    // The queue's count of jobs done, at its last loss.
    int64_t done_then = 0;
    double issued_s = 0;
  };
  struct IssuedJob {
    JobPtr job;
    double issued_s;
  };
  struct Actor {
    int threads = 1;
    std::map<int64_t, IssuedJob> issued{};
    // Its last job's time, over the typical one.
    double slowness = 1;
  };

  // The least loaded, then fastest, actor that holds under `depth` jobs a thread and not this one.
  std::map<ActorId, Actor>::iterator Choose(int64_t id, int depth);
  void Release(int64_t id);

  std::map<int64_t, Open> open_;
  std::map<int64_t, JobPtr> waiting_;
  std::map<ActorId, Actor> actors_;
  // From handing out to result, for each size of job.
  std::map<double, double> typical_s_;
  int64_t reissued_ = 0, done_ = 0;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_DISPATCH_WORK_QUEUE_H_
