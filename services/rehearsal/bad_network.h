#ifndef STRIDE_SERVICES_REHEARSAL_BAD_NETWORK_H_
#define STRIDE_SERVICES_REHEARSAL_BAD_NETWORK_H_

#include <deque>
#include <memory>
#include <vector>

#include "common/base/random.h"
#include "deploy/query_link.h"

namespace stride {

// Stands between a controller and its client, and loses and delays what passes. For the thread that
// steps the controller.
class BadNetwork {
 public:
  // A request is lost with the chance `loss`, and so is a reply.
  BadNetwork(double loss, double delay_s, Random random)
      : loss_(loss), delay_s_(delay_s), random_(random) {}

  // The controller's end, then the client's.
  const std::array<std::shared_ptr<QueryLink>, 2>& links() const { return links_; }

  // Call it often: it also times the round trips.
  void Pump(double now_s);
  const std::vector<double>& round_trips_s() const { return round_trips_s_; }

 private:
  const double loss_, delay_s_;
  Random random_;
  const std::array<std::shared_ptr<QueryLink>, 2> links_{std::make_shared<QueryLink>(),
                                                         std::make_shared<QueryLink>()};
  std::deque<std::pair<double, Reply>> in_flight_;
  uint64_t sent_sequence_ = 0;
  double sent_s_ = 0;
  std::vector<double> round_trips_s_;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_REHEARSAL_BAD_NETWORK_H_
