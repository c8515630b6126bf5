#include "learner/dispatch/work_exchange.h"

#include "common/clock.h"
#include "learner/dispatch/result_check.h"

namespace stride {

int64_t WorkExchange::Submit(v1::WorkItem item, std::shared_ptr<const v1::Weights> weights) {
  const absl::MutexLock lock(mutex_);
  item.set_id(++last_id_);
  item.set_weights_version(weights->version());
  queue_.Submit(std::make_shared<const Job>(std::move(item), std::move(weights)));
  Dispatch();
  return last_id_;
}

std::optional<WorkExchange::Finished> WorkExchange::Take(double timeout_s) {
  const absl::MutexLock lock(mutex_);
  const auto any = +[](std::deque<Finished>* finished) { return !finished->empty(); };
  if (!mutex_.AwaitWithTimeout(absl::Condition(any, &finished_), absl::Seconds(timeout_s))) {
    Dispatch();
    return std::nullopt;
  }
  Finished finished = std::move(finished_.front());
  finished_.pop_front();
  return finished;
}

void WorkExchange::Close() {
  const absl::MutexLock lock(mutex_);
  closed_ = true;
  for (const auto& [id, connection] : connections_) connection->wake.Signal();
}

ActorId WorkExchange::Join(ActorInfo info) {
  const absl::MutexLock lock(mutex_);
  const ActorId actor = ++last_id_;
  queue_.Join(actor, info.threads);
  (connections_[actor] = std::make_shared<Connection>())->info = std::move(info);
  Dispatch();
  return actor;
}

void WorkExchange::Leave(ActorId actor) {
  const absl::MutexLock lock(mutex_);
  const auto connection = connections_.extract(actor);
  if (connection.empty()) return;
  connection.mapped()->wake.Signal();
  if (JobPtr job = queue_.Leave(actor)) {
    const std::string& rejection = connection.mapped()->rejection;
    finished_.push_back({std::move(job), {}, ""});
    finished_.back().result.set_error(rejection.empty()
                                          ? "every actor that took it died or was cut off"
                                          : "its result was rejected: " + rejection);
  }
  Dispatch();
}

JobPtr WorkExchange::Next(ActorId actor) {
  const absl::MutexLock lock(mutex_);
  while (!closed_ && connections_.contains(actor)) {
    const std::shared_ptr<Connection> connection = connections_[actor];
    if (!connection->outbox.empty()) {
      JobPtr job = std::move(connection->outbox.front());
      connection->outbox.pop_front();
      return job;
    }
    connection->wake.Wait(&mutex_);
  }
  return nullptr;
}

absl::Status WorkExchange::Deliver(ActorId actor, v1::WorkResult result) {
  const int64_t id = result.id();
  JobPtr job;
  {
    const absl::MutexLock lock(mutex_);
    if (connections_.contains(actor)) job = queue_.Held(actor, id);
  }
  const absl::Status checked = job == nullptr ? Invalid("this actor was not given that item")
                                              : CheckResult(task_, shape_, job->item, result);
  const absl::MutexLock lock(mutex_);
  if (!connections_.contains(actor)) return absl::UnavailableError("the actor has left");
  if (!checked.ok()) {
    ++rejected_results_;
    connections_[actor]->rejection = checked.message();
    return At(absl::StrCat("the result of item ", id), checked);
  }
  ActorInfo& info = connections_[actor]->info;
  ++info.results;
  const auto completion = queue_.Complete(actor, id, !result.has_error(), SteadySeconds());
  if (completion == WorkQueue::Completion::kFirst || completion == WorkQueue::Completion::kGaveUp) {
    finished_.push_back({std::move(job), std::move(result), info.reproduces ? "" : info.name});
  }
  Dispatch();
  return absl::OkStatus();
}

FleetStatus WorkExchange::Status() const {
  const absl::MutexLock lock(mutex_);
  FleetStatus status{{}, queue_.threads(), queue_.waiting(), queue_.reissued(), rejected_results_};
  for (const auto& [id, connection] : connections_) status.actors.push_back(connection->info);
  return status;
}

void WorkExchange::Dispatch() {
  for (WorkQueue::Assignment& assignment : queue_.Assign(SteadySeconds())) {
    Connection& connection = *connections_[assignment.actor];
    connection.outbox.push_back(std::move(assignment.job));
    connection.wake.Signal();
  }
}

}  // namespace stride
