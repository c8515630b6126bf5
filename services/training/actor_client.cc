#include "services/training/actor_client.h"

#include <unistd.h>

#include <deque>
#include <thread>

#include "actor/worker.h"
#include "common/clock.h"
#include "common/lanes/float16.h"
#include "common/rpc/channel.h"
#include "services/platform/build_id.h"
#include "services/training/rollout_service.h"

namespace stride {

namespace {

constexpr size_t kMaxMessageBytes = 1 << 30;

using WorkStream = grpc::ClientReaderWriter<v1::WorkRequest, v1::WorkResponse>;

std::string ActorName() {
  std::array<char, 128> host{};
  gethostname(host.data(), host.size() - 1);
  return absl::StrCat(host.data(), "/", getpid());
}

// The threads that do one connection's items and send the results.
class WorkerThreads {
 public:
  WorkerThreads(const std::shared_ptr<const CompiledTask>& compiled, int threads,
                const ActorHooks& hooks, WorkStream* stream)
      : hooks_(hooks), stream_(stream) {
    for (int i = 0; i < threads; ++i) {
      threads_.emplace_back([this, compiled] {
        if (hooks_.make_worker) return Serve(hooks_.make_worker(compiled));
        Worker worker(compiled);
        Serve(std::bind_front(&Worker::Do, &worker));
      });
    }
  }

  // Drops the items not yet begun, and waits for the rest.
  ~WorkerThreads() {
    const absl::MutexLock lock(mutex_);
    closed_ = true;
  }

  void Add(v1::WorkItem item, std::shared_ptr<const Network> network) {
    const absl::MutexLock lock(mutex_);
    tasks_.push_back({std::move(item), std::move(network)});
  }

 private:
  struct Task {
    v1::WorkItem item;
    std::shared_ptr<const Network> network;
  };

  bool ShouldWake() const ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return closed_ || !tasks_.empty(); }

  std::optional<Task> Next() {
    const absl::MutexLock lock(mutex_, absl::Condition(this, &WorkerThreads::ShouldWake));
    if (closed_) return std::nullopt;
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }

  void Serve(const DoWork& work) {
    v1::WorkRequest request;
    while (const std::optional<Task> task = Next()) {
      v1::WorkResult* result = request.mutable_result();
      work(task->item, *task->network, result);
      if (hooks_.on_result) hooks_.on_result(*result);
      if (result->has_segment()) {
        MoveToFloat16(result->mutable_segment()->mutable_frames(),
                      request.mutable_packed()->mutable_frames());
        MoveToFloat16(result->mutable_segment()->mutable_critic_frames(),
                      request.mutable_packed()->mutable_critic_frames());
      } else {
        request.clear_packed();
      }
      const absl::MutexLock lock(write_mutex_);
      const double cpu_s = ProcessCpuSeconds();
      result->mutable_cost()->set_process_cpu_s(cpu_s - std::exchange(reported_cpu_s_, cpu_s));
      stream_->Write(request);
    }
  }

  const ActorHooks& hooks_;
  absl::Mutex mutex_, write_mutex_;
  WorkStream* stream_ ABSL_PT_GUARDED_BY(write_mutex_);
  double reported_cpu_s_ ABSL_GUARDED_BY(write_mutex_) = ProcessCpuSeconds();
  std::deque<Task> tasks_ ABSL_GUARDED_BY(mutex_);
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
  // Last, so that they are joined first.
  std::vector<std::jthread> threads_;
};

// Whether training is complete. An error is this side's own.
absl::StatusOr<bool> WorkForLearner(const ActorOptions& options, const ActorHooks& hooks,
                                    WorkStream* stream, bool* connected) {
  v1::WorkRequest request;
  request.mutable_hello()->set_name(ActorName());
  request.mutable_hello()->set_build(kBuildId);
  request.mutable_hello()->set_threads(options.threads);
  v1::WorkResponse response;
  if (!stream->Write(request) || !stream->Read(&response)) return false;
  if (response.has_complete()) return response.complete();
  ABSL_ASSIGN_OR_RETURN(const auto compiled, CompiledTask::Create(response.task()));
  ABSL_ASSIGN_OR_RETURN(*request.mutable_probe_sha256(), ProbeSha256(compiled));
  if (!stream->Write(request)) return false;
  *connected = true;
  hooks.notify(
      absl::StrCat("working on ", Quoted(compiled->bundle.name()), " for ", options.learner));
  if (hooks.on_connection) hooks.on_connection(true);

  using Version = std::pair<int64_t, std::shared_ptr<const Network>>;
  std::deque<Version> versions;
  WorkerThreads workers(compiled, options.threads, hooks, stream);
  while (stream->Read(&response)) {
    if (response.has_complete()) return response.complete();
    if (response.has_weights()) {
      ABSL_ASSIGN_OR_RETURN(Network network, NetworkFor(*compiled, response.weights().network()));
      versions.emplace_back(response.weights().version(),
                            std::make_shared<const Network>(std::move(network)));
      if (versions.size() > kWeightVersionsKept) versions.pop_front();
      continue;
    }
    const auto found =
        std::ranges::find(versions, response.item().weights_version(), &Version::first);
    if (found == versions.end()) return absl::InternalError("an item came without its weights");
    workers.Add(std::move(*response.mutable_item()), found->second);
  }
  return false;
}

// OK when training is complete, and Unavailable when it is worth trying again.
absl::Status Attempt(const ActorOptions& options, const ActorHooks& hooks,
                     v1::RolloutService::Stub* stub, bool* connected) {
  grpc::ClientContext context;
  if (const absl::Status token = AttachToken(options.token, &context); !token.ok()) {
    // A learner that has yet to start has yet to write it.
    return absl::IsNotFound(token) ? absl::UnavailableError(token.message()) : token;
  }
  const std::unique_ptr<WorkStream> stream = stub->Work(&context);
  const absl::StatusOr<bool> complete = WorkForLearner(options, hooks, stream.get(), connected);
  if (hooks.on_connection) hooks.on_connection(false);
  if (!complete.ok()) context.TryCancel();
  stream->WritesDone();
  for (v1::WorkResponse unread; stream->Read(&unread);) {
  }
  const absl::Status ended = FromGrpc(stream->Finish());
  if (!complete.ok() || *complete) return complete.status();
  if (absl::IsFailedPrecondition(ended) || absl::IsUnauthenticated(ended) ||
      absl::IsPermissionDenied(ended) || absl::IsInvalidArgument(ended) ||
      absl::IsUnimplemented(ended)) {
    return absl::FailedPreconditionError(
        absl::StrCat(options.learner, " turned this actor away: ", ended.message()));
  }
  return absl::UnavailableError(ended.ok() ? "it has stopped" : ended.message());
}

}  // namespace

absl::Status RunActor(const ActorOptions& options, const ActorHooks& hooks) {
  ABSL_ASSIGN_OR_RETURN(const auto channel,
                        OpenChannel(options.learner, options.certs, kMaxMessageBytes));
  const auto stub = v1::RolloutService::NewStub(channel);
  for (bool first = true;; first = false) {
    bool connected = false;
    const absl::Status status = Attempt(options, hooks, stub.get(), &connected);
    if (status.ok() ? !options.stay : !absl::IsUnavailable(status)) return status;
    if (first || connected) {
      hooks.notify(absl::StrCat("waiting for a learner at ", options.learner, ": ",
                                status.ok() ? "its training is complete" : status.message()));
    }

    std::this_thread::sleep_for(status.ok() ? 10 * kRetryPause : kRetryPause);
  }
}

}  // namespace stride
