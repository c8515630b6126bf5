// A hidden layer of a symmetric network, between its even and odd numbers and its left and right
// units. Arrays hold `half` even numbers and then as many odd ones. A result is float32, or if it
// is `narrow` bfloat16.
#ifndef STRIDE_LEARNER_NN_FOLDED_UNITS_H_
#define STRIDE_LEARNER_NN_FOLDED_UNITS_H_

#include <cstddef>

#include "common/policy/activation.h"

namespace stride {

// Writes the layer's outputs, and replaces its sums with each unit's slope.
void ActivateFolded(float* sums, size_t half, Activation activation, void* outputs, bool narrow);
// From the gradient at the outputs to that at the sums. They may be one array.
void DifferentiateFolded(const float* at_outputs, const float* slopes, size_t half, void* at_sums,
                         bool narrow);

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_FOLDED_UNITS_H_
