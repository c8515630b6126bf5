#include "services/training/rollout_service.h"

#include <deque>
#include <thread>

#include "common/lanes/float16.h"
#include "common/rpc/channel.h"
#include "common/task/diagnostics.h"
#include "services/platform/build_id.h"

namespace stride {

RolloutService::RolloutService(const v1::Checkpoint& state, Access access, WorkExchange* exchange,
                               Notify notify)
    : probe_sha256_(state.probe_sha256()),
      access_(std::move(access)),
      exchange_(exchange),
      notify_(std::move(notify)) {
  *task_.mutable_task() = state.bundle();
}

void RolloutService::Close(bool complete) {
  complete_ = complete;
  exchange_->Close();
}

grpc::Status RolloutService::Work(grpc::ServerContext* context, Stream* stream) {
  const absl::StatusOr<ActorInfo> info = Greet(*context, stream);
  if (!info.ok()) return ToGrpc(info.status());
  const ActorId actor = exchange_->Join(*info);
  std::jthread writer([&] {
    SendJobs(actor, stream);
    // The actor closes its side in answer, which ends the reading below.
    v1::WorkResponse end;
    end.set_complete(complete_);
    stream->Write(end);
  });
  absl::Status status;
  for (v1::WorkRequest request; status.ok() && stream->Read(&request);) {
    bytes_ += static_cast<int64_t>(request.ByteSizeLong());
    if (request.has_packed()) {
      v1::Segment* segment = request.mutable_result()->mutable_segment();
      FromFloat16(request.packed().frames(), segment->mutable_frames());
      FromFloat16(request.packed().critic_frames(), segment->mutable_critic_frames());
    }
    status = exchange_->Deliver(actor, std::move(*request.mutable_result()));
  }
  exchange_->Leave(actor);
  writer.join();
  if (!status.ok())
    notify_(absl::StrCat("dropped actor ", Quoted(info->name), ": ", status.message()));
  return ToGrpc(status);
}

absl::StatusOr<ActorInfo> RolloutService::Greet(const grpc::ServerContext& context,
                                                Stream* stream) {
  ABSL_RETURN_IF_ERROR(access_.Require(Role::kActor, context));
  const absl::Status gone = absl::UnavailableError("the stream ended");
  v1::WorkRequest request;
  if (!stream->Read(&request)) return gone;
  const v1::Hello hello = request.hello();
  if (hello.build() != kBuildId) {
    const std::string reason =
        absl::StrCat("the actor's build is ", Quoted(hello.build()), " and the learner's is '",
                     kBuildId, "'; they must be the same");
    notify_(absl::StrCat("turned away actor ", Quoted(hello.name()), ": ", reason));
    return absl::FailedPreconditionError(reason);
  }
  if (hello.threads() < 1 || hello.threads() > kMaxActorThreads || hello.name().size() > 256) {
    return Invalid("an actor needs 1 to ", kMaxActorThreads,
                   " threads and a name of at most 256 bytes");
  }
  if (complete_) {
    v1::WorkResponse end;
    end.set_complete(true);
    stream->Write(end);
    return gone;
  }
  if (!stream->Write(task_) || !stream->Read(&request)) return gone;
  return ActorInfo{hello.name(), hello.threads(), request.probe_sha256() == probe_sha256_};
}

void RolloutService::SendJobs(ActorId actor, Stream* stream) {
  std::deque<int64_t> versions;
  v1::WorkResponse weights, item;
  const auto send = [&](const v1::WorkResponse& message) {
    bytes_ += static_cast<int64_t>(message.ByteSizeLong());
    return stream->Write(message);
  };
  while (const JobPtr job = exchange_->Next(actor)) {
    if (std::ranges::count(versions, job->weights->version()) == 0) {
      versions.push_back(job->weights->version());
      if (versions.size() > kWeightVersionsKept) versions.pop_front();
      *weights.mutable_weights() = *job->weights;
      if (!send(weights)) return;
      weights.Clear();
    }
    *item.mutable_item() = job->item;
    if (!send(item)) return;
  }
}

}  // namespace stride
