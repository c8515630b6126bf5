#include "deploy/log/flight_replay.h"

#include <fstream>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "common/policy/recorded_step.h"
#include "deploy/log/flight_recorder.h"
#include "google/protobuf/io/zero_copy_stream_impl.h"
#include "google/protobuf/util/delimited_message_util.h"

namespace stride {

absl::StatusOr<bool> ReadFlight(const Path& log,
                                const std::function<absl::Status(const v1::FlightRecord&)>& visit) {
  std::ifstream file(log, std::ios::binary);
  if (!file) return FileError(log);
  std::string magic(kFlightMagic.size(), '\0');
  file.read(magic.data(), std::ssize(magic));
  google::protobuf::io::IstreamInputStream stream(&file);
  v1::FlightRecord record;
  bool whole = false;
  const auto next = [&] {
    record.Clear();
    return google::protobuf::util::ParseDelimitedFromZeroCopyStream(&record, &stream, &whole);
  };
  if (magic != kFlightMagic || !next()) return Invalid(log.string(), ": not a flight log");
  if (record.format_version() > kFlightFormatVersion)
    return Invalid(log.string(), ": its format, ", record.format_version(),
                   ", is newer than this Stride's");
  // After a power cut a file may end in zeros, which read as empty records.
  while (next()) {
    if (record.state().empty()) return false;
    ABSL_RETURN_IF_ERROR(At(log.string(), visit(record)));
  }
  return whole;
}

std::string EventText(double time_s, std::string_view state, std::string_view fault,
                      std::string_view joint) {
  const std::string cause = absl::StrCat(" (", fault, joint.empty() ? "" : " of ", joint, ")");
  return absl::Utf8SafeCEscape(
      absl::StrFormat("%.3f s: %s%s", time_s, state, fault.empty() ? "" : cause));
}

absl::StatusOr<FlightReplayResult> ReplayFlight(const Path& log, const Policy* policy) {
  FlightReplayResult result;
  std::optional<PolicyRunner> runner;
  if (policy != nullptr) runner.emplace(policy->path(), &policy->network());
  std::string state, fault, logged_policy;
  int64_t expected_step = 0;
  const auto visit = [&](const v1::FlightRecord& record) -> absl::Status {
    if (!record.policy_sha256().empty()) logged_policy = record.policy_sha256();
    if (state != record.state() || fault != record.fault())
      result.events.push_back(EventText(record.time_s(), state = record.state(),
                                        fault = record.fault(), record.fault_joint()));
    if (!record.has_policy_step() || !runner) return absl::OkStatus();
    if (record.policy_step() == 0) {
      runner->Reset();
      expected_step = 0;
    }
    if (record.policy_step() != expected_step) {
      expected_step = -1;
      ++result.skipped_steps;
      return absl::OkStatus();
    }
    ++expected_step;
    result.same_policy &= logged_policy == policy->sha256();
    ABSL_ASSIGN_OR_RETURN(const double difference_rad,
                          ReplayDifferenceRad(record.step(), policy->path().joints(), &*runner));
    result.largest_difference_rad = std::max(result.largest_difference_rad, difference_rad);
    ++result.steps;
    return absl::OkStatus();
  };
  ABSL_ASSIGN_OR_RETURN(const bool whole, ReadFlight(log, visit));
  result.cut_short = !whole;
  return result;
}

}  // namespace stride
