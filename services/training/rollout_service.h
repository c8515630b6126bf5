#ifndef STRIDE_SERVICES_TRAINING_ROLLOUT_SERVICE_H_
#define STRIDE_SERVICES_TRAINING_ROLLOUT_SERVICE_H_

#include <atomic>
#include <string>

#include "learner/dispatch/work_exchange.h"
#include "learner/run/run_folder.h"
#include "services/rpc/access.h"
#include "stride/v1/rollout_service.grpc.pb.h"

namespace stride {

// Both ends of a stream count on this.
inline constexpr size_t kWeightVersionsKept = 8;
inline constexpr int kMaxActorThreads = 1024;

// Connects actors' streams to a WorkExchange. Each stream has a reading and a writing thread.
class RolloutService final : public v1::RolloutService::Service {
 public:
  // `notify` is called from any thread. The exchange must outlive the service.
  RolloutService(const v1::Checkpoint& state, Access access, WorkExchange* exchange, Notify notify);

  // Ends every stream. Actors exit if training is `complete`, and otherwise try again.
  void Close(bool complete);

  grpc::Status Work(grpc::ServerContext* context,
                    grpc::ServerReaderWriter<v1::WorkResponse, v1::WorkRequest>* stream) override;

  // Through all streams, both ways.
  int64_t bytes() const { return bytes_; }

 private:
  using Stream = grpc::ServerReaderWriter<v1::WorkResponse, v1::WorkRequest>;

  absl::StatusOr<ActorInfo> Greet(const grpc::ServerContext& context, Stream* stream);
  void SendJobs(ActorId actor, Stream* stream);

  v1::WorkResponse task_;
  const std::string probe_sha256_;
  const Access access_;
  WorkExchange* exchange_;
  const Notify notify_;
  std::atomic<bool> complete_ = false;
  std::atomic<int64_t> bytes_ = 0;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_TRAINING_ROLLOUT_SERVICE_H_
