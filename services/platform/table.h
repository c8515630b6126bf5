#ifndef STRIDE_SERVICES_PLATFORM_TABLE_H_
#define STRIDE_SERVICES_PLATFORM_TABLE_H_

#include <string>
#include <vector>

namespace stride {

using Table = std::vector<std::vector<std::string>>;

// A line for each row, in columns. Every row has as many cells as the first.
std::string Aligned(const Table& rows);

}  // namespace stride

#endif  // STRIDE_SERVICES_PLATFORM_TABLE_H_
