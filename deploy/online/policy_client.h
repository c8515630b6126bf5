#ifndef STRIDE_DEPLOY_ONLINE_POLICY_CLIENT_H_
#define STRIDE_DEPLOY_ONLINE_POLICY_CLIENT_H_

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "deploy/controller.h"

namespace grpc {
class Channel;
}

namespace stride {

struct ClientOptions {
  // HOST:PORT, and the robot role's folder from `stride certs`, which only loopback can do without.
  std::string server;
  Path certs{};
  // Where the last good policy is kept, for booting with no network and for covering late replies.
  // It may be empty only in query mode, and then one late reply damps the robot.
  Path cache{};
  // Asks the server for every action.
  bool query = false;
  // Takes the run's newest weights, tested or not, and not its released policy. The controller
  // must allow unproven policies.
  bool follow_newest = false;
  // Told of new and refused policies, from a background thread.
  std::function<void(const std::string&)> log = [](const std::string&) {};
};

// Keeps a controller supplied from a server, on background threads, through any loss of connection.
class PolicyClient {
 public:
  // Gives the controller the cached policy, if there is one, before it returns. The controller must
  // outlive the client. `links` puts something between the two in query mode: the controller uses
  // the first and the client the second.
  static absl::StatusOr<std::unique_ptr<PolicyClient>> Start(
      ClientOptions options, Controller* controller,
      std::array<std::shared_ptr<QueryLink>, 2> links = {});

  // Whether the controller has been given the policy that the server last named.
  bool up_to_date() const { return up_to_date_; }
  // In query mode, whether a session is open.
  bool in_session() const { return in_session_; }

 private:
  PolicyClient(ClientOptions options, Controller* controller, std::shared_ptr<QueryLink> link)
      : options_(std::move(options)), controller_(controller), link_(std::move(link)) {}

  void Watch(const std::stop_token& stop, const std::shared_ptr<grpc::Channel>& channel);
  absl::Status Adopt(PolicySource source);

  const ClientOptions options_;
  Controller* const controller_;
  const std::shared_ptr<QueryLink> link_;
  std::string adopted_sha256_;
  std::atomic<bool> up_to_date_ = false, in_session_ = false;
  std::jthread watcher_, querier_;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_ONLINE_POLICY_CLIENT_H_
