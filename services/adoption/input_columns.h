// From another network's order and scale of inputs to a policy's.
#ifndef STRIDE_SERVICES_ADOPTION_INPUT_COLUMNS_H_
#define STRIDE_SERVICES_ADOPTION_INPUT_COLUMNS_H_

#include <span>
#include <vector>

#include "services/adoption/onnx_network.h"
#include "stride/v1/policy.pb.h"

namespace stride {

// What one number of the network's input is.
struct InputColumn {
  // Of the policy's history, from 0 for the oldest; and of that frame.
  int frame, entry;
  // The network takes the policy's scaled entry times this.
  double factor = 1;
};

// A network that computes the same from the policy's history. There is a column for each of the
// source's inputs, and the result lacks only its action noise.
v1::Network Rewire(const OnnxNetwork& source, std::span<const InputColumn> columns, int frame_size,
                   int history);

}  // namespace stride

#endif  // STRIDE_SERVICES_ADOPTION_INPUT_COLUMNS_H_
