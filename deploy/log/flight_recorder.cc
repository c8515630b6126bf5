#include "deploy/log/flight_recorder.h"

#include <fcntl.h>

#include <cmath>
#include <fstream>

#include "absl/strings/str_format.h"
#include "common/base/numbers.h"
#include "common/clock.h"
#include "common/policy/recorded_step.h"
#include "google/protobuf/io/zero_copy_stream_impl.h"
#include "google/protobuf/util/delimited_message_util.h"
#include "stride/v1/flight.pb.h"

namespace stride {

namespace {

constexpr std::string_view kMagic = "STRIDEFL";
constexpr uint32_t kFormatVersion = 1;
constexpr size_t kRingEntries = 4096;
constexpr Seconds kWriteEvery{0.02};

void AppendRecord(const v1::FlightRecord& record, std::string* bytes) {
  google::protobuf::io::StringOutputStream stream(bytes);
  google::protobuf::util::SerializeDelimitedToZeroCopyStream(record, &stream);
}

}  // namespace

absl::StatusOr<std::unique_ptr<FlightRecorder>> FlightRecorder::Open(const Path& path) {
  Descriptor file(open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0644));
  v1::FlightRecord first;
  first.set_format_version(kFormatVersion);
  std::string header(kMagic);
  AppendRecord(first, &header);
  if (!file || !file.Write(header)) return FileError(path);
  return std::unique_ptr<FlightRecorder>(new FlightRecorder(std::move(file)));
}

FlightRecorder::FlightRecorder(Descriptor file)
    : file_(std::move(file)), ring_(kRingEntries), writer_([this](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(kWriteEvery)) Drain();
        Drain();
      }) {}

void FlightRecorder::Add(const Entry& entry) {
  if (added_ - written_ == ring_.size()) {
    ++lost_;
    return;
  }
  ring_[added_ % ring_.size()] = entry;
  ++added_;
}

void FlightRecorder::Drain() {
  std::string bytes;
  int64_t count = 0;
  for (const uint64_t end = added_; written_ < end; ++written_, ++count) {
    const Entry& entry = ring_[written_ % ring_.size()];
    v1::FlightRecord record;
    record.set_time_s(entry.time_s);
    record.set_state(NameOf(entry.state));
    if (entry.fault != Fault::kNone) record.set_fault(NameOf(entry.fault));
    if (std::exchange(last_policy_, entry.policy) != entry.policy) {
      record.set_policy_sha256(entry.policy.data(), entry.policy.size());
    }
    if (entry.policy_step >= 0) record.set_policy_step(entry.policy_step);
    RecordInputs(entry.sensors, entry.command, entry.joints, record.mutable_step());
    Assign(record.mutable_step()->mutable_targets_rad(),
           std::span(entry.targets_rad).first(entry.joints));
    AppendRecord(record, &bytes);
  }
  // Nothing after a torn record could be read.
  broken_ = broken_ || !file_.Write(bytes);
  if (broken_) lost_ += count;
}

absl::StatusOr<FlightReplayResult> ReplayFlight(const Path& log, const Policy& policy) {
  std::ifstream file(log, std::ios::binary);
  if (!file) return FileError(log);
  std::string magic(kMagic.size(), '\0');
  file.read(magic.data(), std::ssize(magic));
  google::protobuf::io::IstreamInputStream stream(&file);
  v1::FlightRecord record;
  bool whole = false;
  const auto next = [&] {
    record.Clear();
    return google::protobuf::util::ParseDelimitedFromZeroCopyStream(&record, &stream, &whole);
  };
  if (magic != kMagic || !next()) return Invalid(log.string(), ": not a flight log");
  if (record.format_version() > kFormatVersion) {
    return Invalid(log.string(), ": its format, ", record.format_version(),
                   ", is newer than this Stride's");
  }
  FlightReplayResult result;
  PolicyRunner runner = policy.Runner();
  std::string state, logged_policy;
  int64_t expected_step = 0;
  while (next()) {
    if (!record.policy_sha256().empty()) logged_policy = record.policy_sha256();
    if (std::exchange(state, record.state()) != record.state()) {
      result.events.push_back(
          absl::StrFormat("%.3f s: %s%s", record.time_s(), state,
                          record.fault().empty() ? "" : " (" + record.fault() + ")"));
    }
    if (!record.has_policy_step()) continue;
    if (record.policy_step() == 0) {
      runner.Reset();
      expected_step = 0;
    }
    if (record.policy_step() != expected_step) {
      expected_step = -1;
      ++result.skipped_steps;
      continue;
    }
    ++expected_step;
    result.same_policy &= logged_policy == policy.sha256();
    const auto difference_rad = ReplayDifferenceRad(record.step(), policy.path().joints(), &runner);
    ABSL_RETURN_IF_ERROR(At(log.string(), difference_rad.status()));
    result.largest_difference_rad = std::max(result.largest_difference_rad, *difference_rad);
    ++result.steps;
  }
  result.cut_short = !whole;
  return result;
}

}  // namespace stride
