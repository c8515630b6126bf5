#ifndef STRIDE_SERVICES_EXPERIMENTS_COMPARISON_H_
#define STRIDE_SERVICES_EXPERIMENTS_COMPARISON_H_

#include <span>
#include <string>

#include "services/evaluation/subject.h"

namespace stride {

// Gives runs' final policies and policy files one test, at the commands that all were trained for,
// and pools those that differ in nothing but their seed. Writes compare.csv and compare.html into
// `out`, and returns a table.
absl::StatusOr<std::string> Compare(std::span<const Path> names, const v1::Conditions& conditions,
                                    int episodes, const ModelChoice& model, const Path& out);

}  // namespace stride

#endif  // STRIDE_SERVICES_EXPERIMENTS_COMPARISON_H_
