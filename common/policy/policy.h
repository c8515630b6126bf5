#ifndef STRIDE_COMMON_POLICY_POLICY_H_
#define STRIDE_COMMON_POLICY_POLICY_H_

#include <memory>
#include <span>
#include <string>

#include "common/base/files.h"
#include "common/base/sealed_file.h"
#include "common/policy/control_path.h"
#include "common/policy/network.h"
#include "common/policy/policy_runner.h"
#include "stride/v1/policy.pb.h"

namespace stride {

inline constexpr FileKind kPolicyFile{"policy file", "STRIDEPL", 2, 64 << 20};

// A policy file that has passed every check. Immutable, so thread-safe.
class Policy {
 public:
  // Checks the envelope, every shape and value, and replays the self-test.
  static absl::StatusOr<std::shared_ptr<const Policy>> Parse(std::string bytes);
  static absl::StatusOr<std::shared_ptr<const Policy>> Load(const Path& path);
  // Records the self-test into a description that has none yet.
  static absl::StatusOr<std::shared_ptr<const Policy>> Create(v1::Policy description);

  // The same policy in a file of the present format, with this verdict in place of any other.
  absl::StatusOr<std::shared_ptr<const Policy>> WithVerdict(const v1::PolicyVerdict& verdict) const;

  const v1::Policy& description() const { return description_; }
  const v1::PolicyInterface& interface() const { return description_.interface(); }
  const ControlPath& path() const { return path_; }
  const Network& network() const { return network_; }
  // For one robot. This must outlive it.
  PolicyRunner Runner() const { return {path_, &network_}; }
  // The whole file, and its SHA-256, which names this policy everywhere.
  const std::string& bytes() const { return bytes_; }
  const std::string& sha256() const { return sha256_; }

 private:
  Policy(v1::Policy description, ControlPath path, Network network);
  static absl::StatusOr<std::unique_ptr<Policy>> Check(v1::Policy description);

  v1::Policy description_;
  ControlPath path_;
  Network network_;
  std::string bytes_, sha256_;
};

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_POLICY_H_
