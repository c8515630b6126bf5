#include "deploy/log/flight_recorder.h"

#include <fcntl.h>
#include <unistd.h>

#include <iostream>

#include "common/clock.h"
#include "common/policy/control_path.h"
#include "common/policy/recorded_step.h"
#include "deploy/safety.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/util/delimited_message_util.h"
#include "stride/v1/flight.pb.h"

namespace stride {

namespace {

// Eight seconds at 500 Hz.
constexpr size_t kRingEntries = 4096;
constexpr Seconds kWriteEvery{0.02};
constexpr int kDrainsPerSync = 4;

void AppendRecord(const v1::FlightRecord& record, std::string* bytes) {
  google::protobuf::io::StringOutputStream stream(bytes);
  google::protobuf::util::SerializeDelimitedToZeroCopyStream(record, &stream);
}

void FillTick(const FlightRecorder::Entry& entry, size_t joints, v1::ControlTick* tick) {
  ToProto(entry.command, tick->mutable_command());
  for (const MotorCommand& motor : std::span(entry.motors.joints).first(joints)) {
    tick->add_targets_rad(motor.target_rad);
    tick->add_kp(motor.kp);
    tick->add_kd(motor.kd);
  }
  if (!entry.readings) return;
  const auto& [time_s, sensors, torques_nm, temperatures_c, fault_codes, battery_fraction,
               specific_force_m_s2] = *entry.readings;
  const auto& [w, x, y, z] = sensors.world_from_base;
  Assign(tick->mutable_orientation_wxyz(), std::array{w, x, y, z});
  Assign(tick->mutable_angular_velocity_rad_s(), sensors.angular_velocity_base_rad_s);
  Assign(tick->mutable_positions_rad(), std::span(sensors.joint_positions_rad).first(joints));
  Assign(tick->mutable_velocities_rad_s(), std::span(sensors.joint_velocities_rad_s).first(joints));
  tick->set_sensor_age_s(entry.time_s - time_s);
  for (size_t j = 0; j < joints; ++j)
    tick->add_torques_nm(AskedTorqueNm(entry.motors.joints[j], sensors.joint_positions_rad[j],
                                       sensors.joint_velocities_rad_s[j]));
  if (torques_nm) Assign(tick->mutable_measured_torques_nm(), std::span(*torques_nm).first(joints));
  if (temperatures_c)
    Assign(tick->mutable_temperatures_c(), std::span(*temperatures_c).first(joints));
  if (specific_force_m_s2) Assign(tick->mutable_specific_force_m_s2(), *specific_force_m_s2);
  if (battery_fraction) tick->set_battery_fraction(*battery_fraction);
}

}  // namespace

absl::StatusOr<std::unique_ptr<FlightRecorder>> FlightRecorder::Open(const Path& path,
                                                                     ErrorHandler on_error) {
  Descriptor file(open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0644));
  v1::FlightRecord first;
  first.set_format_version(kFlightFormatVersion);
  std::string header(kFlightMagic);
  AppendRecord(first, &header);
  if (!file || !file.Write(header) || fsync(file.get()) != 0) return FileError(path);
  ABSL_RETURN_IF_ERROR(SyncFolderOf(path));
  if (!on_error)
    on_error = [](const absl::Status& status) {
      std::cerr << "stride: " << status.message() << "\n";
    };
  return std::unique_ptr<FlightRecorder>(
      new FlightRecorder(path, std::move(file), std::move(on_error)));
}

FlightRecorder::FlightRecorder(Path path, Descriptor file, ErrorHandler on_error)
    : path_(std::move(path)),
      file_(std::move(file)),
      on_error_(std::move(on_error)),
      ring_(kRingEntries),
      writer_([this](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(kWriteEvery))
          Drain(/*last=*/false);
        Drain(/*last=*/true);
      }) {}

absl::Status FlightRecorder::Close() {
  writer_ = {};
  return status();
}

absl::Status FlightRecorder::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

void FlightRecorder::NameJoints(std::vector<std::string> names) {
  const std::scoped_lock lock(mutex_);
  joint_names_ = std::move(names);
  joint_names_.resize(std::min<size_t>(joint_names_.size(), kMaxJoints));
}

FlightRecorder::Entry* FlightRecorder::Draft() {
  if (added_ - written_ < ring_.size()) return &ring_[added_ % ring_.size()];
  ++lost_;
  return nullptr;
}

void FlightRecorder::Fail(const absl::Status& status) {
  const absl::Status error = absl::ResourceExhaustedError(
      absl::StrCat("the flight log is incomplete: ", status.message()));
  {
    const std::scoped_lock lock(mutex_);
    if (!status_.ok()) return;
    status_ = error;
  }
  on_error_(error);
}

void FlightRecorder::Drain(bool last) {
  const uint64_t end = added_;
  std::unique_lock lock(mutex_);
  const std::vector<std::string> names = joint_names_;
  lock.unlock();
  std::string bytes;
  bool changed = false;
  const auto count = static_cast<int64_t>(end - written_);
  for (v1::FlightRecord record; written_ < end; ++written_, record.Clear()) {
    const Entry& entry = ring_[written_ % ring_.size()];
    if (!std::exchange(named_, true))
      record.mutable_joint_names()->Assign(names.begin(), names.end());
    record.set_time_s(entry.time_s);
    record.set_state(NameOf(entry.state));
    if (entry.alarm) record.set_fault(NameOf(entry.alarm.fault));
    if (entry.alarm.joint >= 0) record.set_fault_joint(names[entry.alarm.joint]);
    changed |= std::exchange(last_event_, {entry.state, entry.alarm.fault}) !=
               std::pair(entry.state, entry.alarm.fault);
    if (std::exchange(last_policy_, entry.policy) != entry.policy && entry.policy[0] != 0)
      record.set_policy_sha256(entry.policy.data(), entry.policy.size());
    FillTick(entry, names.size(), record.mutable_tick());
    if (const auto& step = entry.policy_step) {
      record.set_policy_step(step->index);
      RecordInputs(step->sensors, step->command, step->joints, record.mutable_step());
      Assign(record.mutable_step()->mutable_targets_rad(),
             std::span(step->targets_rad).first(step->joints));
    }
    AppendRecord(record, &bytes);
  }
  unsynced_drains_ += unsynced_drains_ > 0 || count > 0;
  const bool sync = last || changed || unsynced_drains_ >= kDrainsPerSync;
  // Nothing after a torn record could be read.
  if (!broken_ && (!file_.Write(bytes) || (sync && fdatasync(file_.get()) != 0))) {
    broken_ = true;
    Fail(FileError(path_));
  }
  if (sync) unsynced_drains_ = 0;
  if (broken_) lost_ += count;
  if (lost_ > 0) Fail(absl::UnknownError(path_.string() + ": the disk is too slow"));
}

}  // namespace stride
