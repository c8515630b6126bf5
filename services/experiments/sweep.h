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
    int64_t steps = 0;
    // A generous guess at what one run of it needs.
    double memory_bytes = 0;
  };
  struct Run {
    std::string Name() const;

    const Variant* variant;
    int64_t seed;
    Path folder;
  };

  // A shipped sweep's name or a path. Every variant's task is checked, before any is trained.
  // `settings` come after each variant's own.
  static absl::StatusOr<Sweep> Load(const std::string& name, std::span<const std::string> settings);

  // Seed by seed, so that a sweep cut short has something of every variant.
  std::vector<Run> RunsIn(const Path& folder) const;

  std::string name;
  std::vector<Variant> variants;
  std::vector<int64_t> seeds;
  // What the results are compared under.
  v1::Conditions test;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_EXPERIMENTS_SWEEP_H_
