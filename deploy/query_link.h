// Between the control step and the threads that talk to a server.
#ifndef STRIDE_DEPLOY_QUERY_LINK_H_
#define STRIDE_DEPLOY_QUERY_LINK_H_

#include <semaphore>

#include "common/policy/sensor_frame.h"
#include "deploy/mailbox.h"
#include "stride/v1/policy.pb.h"

namespace stride {

using ActionValues = std::array<float, kMaxJoints>;
using Sha256Text = std::array<char, 64>;

// Joints are in the policy's order.
struct Query {
  // With room for any policy's, so that filling it never allocates.
  Query() {
    memory.mutable_history()->Reserve(100 * 4 * kMaxJoints);
    memory.mutable_previous_action()->Reserve(kMaxJoints);
  }

  Sha256Text policy{};
  // Zero asks only that a session for this policy be kept open.
  uint64_t sequence = 0;
  bool restart = false;
  SensorFrame sensors;
  Command command;
  ActionValues applied_action{};
  // Set when the server may have missed a step.
  bool has_memory = false;
  v1::ControlMemory memory;
};

struct Reply {
  uint64_t sequence = 0;
  ActionValues action{};
  // By SteadySeconds, for measuring.
  double received_s = 0;
};

struct QueryLink {
  void Send() {
    queries.Publish();
    sent.release();
  }

  Mailbox<Query> queries;
  std::counting_semaphore<> sent{0};
  Mailbox<Reply> replies;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_QUERY_LINK_H_
