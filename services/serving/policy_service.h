#ifndef STRIDE_SERVICES_SERVING_POLICY_SERVICE_H_
#define STRIDE_SERVICES_SERVING_POLICY_SERVICE_H_

#include <functional>

#include "services/rpc/access.h"
#include "services/serving/policy_store.h"
#include "stride/v1/policy_service.grpc.pb.h"

namespace stride {

// Hears of what a PolicyService does, from any thread.
class ServingObserver {
 public:
  virtual ~ServingObserver() = default;
  virtual void OnSessions(int /*change*/) {}
  virtual void OnControl(double /*took_s*/, bool /*accepted*/) {}
};

// The store and the observer must outlive it.
class PolicyService final : public v1::PolicyService::Service {
 public:
  PolicyService(PolicyStore* store, Access access, ServingObserver* observer)
      : store_(store), access_(std::move(access)), observer_(observer) {}

  grpc::Status GetPolicy(grpc::ServerContext* context, const v1::GetPolicyRequest* request,
                         v1::GetPolicyResponse* response) override;
  grpc::Status WatchPolicy(grpc::ServerContext* context, const v1::WatchPolicyRequest* request,
                           grpc::ServerWriter<v1::WatchPolicyResponse>* writer) override;
  grpc::Status Control(
      grpc::ServerContext* context,
      grpc::ServerReaderWriter<v1::ControlResponse, v1::ControlRequest>* stream) override;
  grpc::Status Release(grpc::ServerContext* context, const v1::ReleaseRequest* request,
                       v1::ReleaseResponse* response) override;

 private:
  PolicyStore* store_;
  const Access access_;
  ServingObserver* observer_;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_SERVING_POLICY_SERVICE_H_
