#include "services/serving/policy_service.h"

#include <thread>

#include "absl/cleanup/cleanup.h"
#include "common/clock.h"
#include "common/rpc/channel.h"
#include "services/serving/control_session.h"
#include "services/serving/releases.h"

namespace stride {

namespace {

constexpr Seconds kWatchEvery{0.2};

// Lets a handler's body use absl::Status.
grpc::Status Guarded(const absl::Status& access, const std::function<absl::Status()>& body) {
  return ToGrpc(access.ok() ? body() : access);
}

void Offer(const Policy& policy, bool summary_only, auto* response) {
  *response->mutable_summary() = SummaryOf(policy);
  if (!summary_only) response->set_file(policy.bytes());
}

}  // namespace

grpc::Status PolicyService::GetPolicy(grpc::ServerContext* context,
                                      const v1::GetPolicyRequest* request,
                                      v1::GetPolicyResponse* response) {
  return Guarded(access_.Require(Role::kRobot, *context), [&]() -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(const auto policy, store_->Get(request->policy()));
    Offer(*policy, request->summary_only(), response);
    return absl::OkStatus();
  });
}

grpc::Status PolicyService::WatchPolicy(grpc::ServerContext* context,
                                        const v1::WatchPolicyRequest* request,
                                        grpc::ServerWriter<v1::WatchPolicyResponse>* writer) {
  return Guarded(access_.Require(Role::kRobot, *context), [&] {
    for (std::string sent; !context->IsCancelled(); std::this_thread::sleep_for(kWatchEvery)) {
      const auto policy = store_->Get(request->policy());
      if (!policy.ok() || (*policy)->sha256() == sent) continue;
      sent = (*policy)->sha256();
      v1::WatchPolicyResponse response;
      Offer(**policy, request->summary_only(), &response);
      writer->Write(response);
    }
    return absl::UnavailableError("the server is stopping");
  });
}

grpc::Status PolicyService::Control(
    grpc::ServerContext* context,
    grpc::ServerReaderWriter<v1::ControlResponse, v1::ControlRequest>* stream) {
  return Guarded(access_.Require(Role::kRobot, *context), [&]() -> absl::Status {
    v1::ControlRequest request;
    if (!stream->Read(&request)) return absl::OkStatus();
    ABSL_ASSIGN_OR_RETURN(auto policy, store_->Get(request.policy()));
    ControlSession session(std::move(policy));
    observer_->OnSessions(1);
    const absl::Cleanup closed = [&] { observer_->OnSessions(-1); };
    v1::ControlResponse response;
    do {
      const double start_s = SteadySeconds();
      const absl::Status handled = session.Handle(request, &response);
      if (handled.ok()) stream->Write(response);
      observer_->OnControl(SteadySeconds() - start_s, handled.ok());
      ABSL_RETURN_IF_ERROR(handled);
    } while (stream->Read(&request));
    return absl::OkStatus();
  });
}

grpc::Status PolicyService::Release(grpc::ServerContext* context, const v1::ReleaseRequest* request,
                                    v1::ReleaseResponse* response) {
  return Guarded(access_.Require(Role::kOperator, *context), [&]() -> absl::Status {
    const Path& run = store_->run();
    if (run.empty())
      return absl::FailedPreconditionError("this server has one policy file, not a run");
    std::shared_ptr<const Policy> policy;
    if (!request->file().empty()) {
      ABSL_ASSIGN_OR_RETURN(policy, Policy::Parse(request->file()));
    }
    ABSL_ASSIGN_OR_RETURN(
        *response->mutable_sha256(),
        request->rollback() ? RollBack(run) : stride::Release(run, policy, request->force()));
    return absl::OkStatus();
  });
}

}  // namespace stride
