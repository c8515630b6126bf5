#ifndef STRIDE_SERVICES_EXPERIMENTS_COMPARISON_H_
#define STRIDE_SERVICES_EXPERIMENTS_COMPARISON_H_

#include <span>
#include <string>

#include "common/base/files.h"
#include "stride/v1/task.pb.h"

namespace stride {

// Gives every run's final policy one test, and groups runs that differ only in their seed. Writes
// compare.csv and compare.html into `out`, and returns a table. A folder of runs stands for them
// all.
absl::StatusOr<std::string> Compare(std::span<const Path> folders, const v1::Conditions& conditions,
                                    const Path& out);

}  // namespace stride

#endif  // STRIDE_SERVICES_EXPERIMENTS_COMPARISON_H_
