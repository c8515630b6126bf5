// Work on many rows of a batch at once.
#ifndef STRIDE_COMMON_LANES_ROWS_H_
#define STRIDE_COMMON_LANES_ROWS_H_

#include <span>

#include "common/lanes/lanes.h"

namespace stride {

// The lanes in which some row is beyond ±limit, or is not a number.
LaneMask LanesBeyond(std::span<const Lanes> rows, float limit);

// out[i] += weight × rows[i], in each lane whose weight is not zero.
void AddWeighted(std::span<const Lanes> rows, const Lanes& weight, std::span<Lanes> out);

// Copies one lane of each row to consecutive numbers.
inline void CopyLane(std::span<const Lanes> rows, int lane, float* out) {
  for (const Lanes& row : rows) *out++ = row[lane];
}

// The instruction set that vector code runs with, such as "AVX2", and its number of lanes.
const char* InstructionSet();
int VectorWidth();

}  // namespace stride

#endif  // STRIDE_COMMON_LANES_ROWS_H_
