#ifndef STRIDE_SERVICES_EXPERIMENTS_SWEEP_H_
#define STRIDE_SERVICES_EXPERIMENTS_SWEEP_H_

#include <string>
#include <vector>

#include "common/base/files.h"
#include "stride/v1/task.pb.h"

namespace stride {

struct Sweep {
  struct Variant {
    std::string name, task;
    std::vector<std::string> settings;
  };

  // A shipped sweep's name or a path. Every variant's task is checked, before any is trained.
  static absl::StatusOr<Sweep> Load(const std::string& name);

  std::string name;
  std::vector<Variant> variants;
  std::vector<int64_t> seeds;
  // What the results are compared under.
  v1::Conditions test;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_EXPERIMENTS_SWEEP_H_
