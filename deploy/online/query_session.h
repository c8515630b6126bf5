#ifndef STRIDE_DEPLOY_ONLINE_QUERY_SESSION_H_
#define STRIDE_DEPLOY_ONLINE_QUERY_SESSION_H_

#include <atomic>
#include <memory>
#include <stop_token>

#include "deploy/query_link.h"
#include "stride/v1/policy_service.grpc.pb.h"

namespace stride {

// Passes the link's queries to the server and the replies back, until told to stop. Opens a new
// session whenever one is lost or the policy changes.
void ServeQueries(const std::stop_token& stop, const std::shared_ptr<grpc::Channel>& channel,
                  QueryLink* link, std::atomic<bool>* in_session);

}  // namespace stride

#endif  // STRIDE_DEPLOY_ONLINE_QUERY_SESSION_H_
