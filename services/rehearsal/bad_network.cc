#include "services/rehearsal/bad_network.h"

#include "common/clock.h"

namespace stride {

void BadNetwork::Pump(double now_s) {
  QueryLink &robot = *links_[0], &client = *links_[1];
  if (robot.sent.try_acquire() && robot.queries.Fetch() && random_.Unit() >= loss_) {
    client.queries.draft() = robot.queries.latest();
    sent_sequence_ = robot.queries.latest().sequence;
    sent_s_ = SteadySeconds();
    client.Send();
  }
  if (client.replies.Fetch()) {
    const Reply& reply = client.replies.latest();
    if (reply.sequence == sent_sequence_) round_trips_s_.push_back(reply.received_s - sent_s_);
    if (random_.Unit() >= loss_) in_flight_.emplace_back(now_s + delay_s_, reply);
  }
  for (; !in_flight_.empty() && in_flight_.front().first <= now_s; in_flight_.pop_front()) {
    robot.replies.draft() = in_flight_.front().second;
    robot.replies.Publish();
  }
}

}  // namespace stride
