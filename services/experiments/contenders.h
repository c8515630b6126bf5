// What `stride compare` compares, and which of those may be pooled.
#ifndef STRIDE_SERVICES_EXPERIMENTS_CONTENDERS_H_
#define STRIDE_SERVICES_EXPERIMENTS_CONTENDERS_H_

#include <map>
#include <span>

#include "common/policy/policy.h"
#include "services/platform/json.h"

namespace stride {

using Settings = std::map<std::string, std::string>;

// A run's final policy, or a policy file.
struct Contender {
  std::string name, group_name;
  std::shared_ptr<const Policy> policy;
  int64_t seed = 0, steps = 0;
  // All that made it, but the seed.
  Settings settings{};
  // The level that each curriculum reached.
  std::map<std::string, double> levels{};
  Json curves = Json::object();
};

struct Group {
  std::string name;
  // With equal settings and different seeds.
  std::vector<Contender> members;
};

// Each name is a run, a folder of runs, a policy file or a shipped policy. A second copy of a
// contender is left out, and said to be.
absl::StatusOr<std::vector<Group>> FindGroups(std::span<const Path> names);

}  // namespace stride

#endif  // STRIDE_SERVICES_EXPERIMENTS_CONTENDERS_H_
