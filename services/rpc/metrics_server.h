#ifndef STRIDE_SERVICES_RPC_METRICS_SERVER_H_
#define STRIDE_SERVICES_RPC_METRICS_SERVER_H_

#include <memory>
#include <string>

#include "common/base/status.h"
#include "prometheus/registry.h"

namespace prometheus {
class Exposer;
}

namespace stride {

// Plain HTTP, read-only: /metrics for Prometheus and /healthz for probes. Thread-safe.
class MetricsServer {
 public:
  // An empty address serves nothing.
  static absl::StatusOr<std::unique_ptr<MetricsServer>> Start(const std::string& address);
  ~MetricsServer();

  prometheus::Registry& registry() const { return *registry_; }
  // With the real port.
  const std::string& url() const { return url_; }

 private:
  MetricsServer();

  std::shared_ptr<prometheus::Registry> registry_, nothing_;
  std::unique_ptr<prometheus::Exposer> exposer_;
  std::string url_;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_RPC_METRICS_SERVER_H_
