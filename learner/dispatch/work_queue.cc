#include "learner/dispatch/work_queue.h"

#include <algorithm>
#include <cmath>

namespace stride {

namespace {

constexpr double kLateFactor = 3, kShortestPatienceS = 0.25, kFirstPatienceS = 3;

// Jobs of one size take about the same time.
double SizeOf(const Job& job) { return job.item.test().count() * job.item.test().length_s(); }

}  // namespace

void WorkQueue::Submit(JobPtr job) {
  const int64_t id = job->item.id();
  open_[id].job = job;
  waiting_[id] = std::move(job);
}

void WorkQueue::Join(ActorId actor, int threads) { actors_[actor].threads = threads; }

JobPtr WorkQueue::Leave(ActorId actor) {
  const auto node = actors_.extract(actor);
  JobPtr given_up;
  for (const auto& [id, issued_job] : node.mapped().issued) {
    const auto open = open_.find(id);
    if (open == open_.end()) continue;
    int& losses = open->second.losses;
    losses = std::exchange(open->second.done_then, done_) == done_ ? losses + 1 : 1;
    // An actor does its jobs in order, so the first is the one that it did not survive.
    if (losses >= kMaxLosses && given_up == nullptr) {
      given_up = issued_job.job;
      open_.erase(open);
    }
    Release(id);
  }
  return given_up;
}

void WorkQueue::Release(int64_t id) {
  const auto open = open_.find(id);
  if (open == open_.end() || --open->second.holders > 0) return;
  waiting_[id] = open->second.job;
  ++reissued_;
}

std::map<ActorId, WorkQueue::Actor>::iterator WorkQueue::Choose(int64_t id, int depth) {
  const auto rank = [](const Actor& actor) {
    return std::pair(actor.issued.size() / actor.threads, actor.slowness);
  };
  auto best = actors_.end();
  for (auto it = actors_.begin(); it != actors_.end(); ++it) {
    const Actor& actor = it->second;
    if (std::cmp_less(actor.issued.size(), depth * actor.threads) && !actor.issued.contains(id) &&
        (best == actors_.end() || rank(actor) < rank(best->second))) {
      best = it;
    }
  }
  return best;
}

std::vector<WorkQueue::Assignment> WorkQueue::Assign(double now_s) {
  std::vector<Assignment> assignments;
  const auto lend = [&](int64_t id, Open& open, int depth) {
    const auto actor = Choose(id, depth);
    if (actor == actors_.end()) return false;
    actor->second.issued.emplace(id, IssuedJob{open.job, now_s});
    ++open.holders;
    open.issued_s = now_s;
    assignments.push_back({actor->first, open.job});
    return true;
  };
  while (!waiting_.empty() && lend(waiting_.begin()->first, open_[waiting_.begin()->first], 2)) {
    waiting_.erase(waiting_.begin());
  }
  for (auto& [id, open] : open_) {
    if (open.holders == 0) continue;
    const auto typical = typical_s_.find(SizeOf(*open.job));
    const double patience_s = typical == typical_s_.end()
                                  ? kFirstPatienceS
                                  : std::max(kShortestPatienceS, kLateFactor * typical->second);
    if (now_s - open.issued_s > patience_s * open.holders && lend(id, open, 1)) ++reissued_;
  }
  return assignments;
}

JobPtr WorkQueue::Held(ActorId actor, int64_t id) const {
  const auto& issued = actors_.at(actor).issued;
  const auto issued_job = issued.find(id);
  return issued_job == issued.end() ? nullptr : issued_job->second.job;
}

WorkQueue::Completion WorkQueue::Complete(ActorId actor_id, int64_t id, bool succeeded,
                                          double now_s) {
  Actor& actor = actors_.at(actor_id);
  const IssuedJob issued_job = actor.issued.extract(id).mapped();
  const double took_s = std::max(now_s - issued_job.issued_s, 1e-6);
  double& typical_s = typical_s_.try_emplace(SizeOf(*issued_job.job), took_s).first->second;
  actor.slowness = took_s / typical_s;
  const auto open = open_.find(id);
  if (open == open_.end()) return Completion::kRepeat;
  if (!succeeded && ++open->second.failures < kMaxFailures) {
    Release(id);
    return Completion::kWillRetry;
  }
  // One stall must not teach the queue to wait that long.
  typical_s = std::lerp(typical_s, std::min(took_s, kLateFactor * typical_s), 0.1);
  open_.erase(open);
  ++done_;
  return succeeded ? Completion::kFirst : Completion::kGaveUp;
}

int WorkQueue::threads() const {
  int threads = 0;
  for (const auto& [id, actor] : actors_) threads += actor.threads;
  return threads;
}

}  // namespace stride
