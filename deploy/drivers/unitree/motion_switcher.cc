#include "deploy/drivers/unitree/motion_switcher.h"

#include <optional>
#include <thread>

#include "absl/strings/escaping.h"
#include "common/clock.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/json_util.h"

namespace stride {

namespace {

// A request is lost until discovery is done, so it is repeated.
constexpr int kAttempts = 20, kReleases = 10;
constexpr double kReplyS = 0.25, kAfterReleaseS = 0.5;

class MotionSwitcher {
 public:
  explicit MotionSwitcher(DdsNode* node)
      : responses_(node->Reader(kSwitcherResponseTopic)),
        requests_(node->Writer(kSwitcherRequestTopic)) {}

  // Empty once it is released.
  absl::StatusOr<std::string> Mode() {
    ABSL_ASSIGN_OR_RETURN(const std::string reply, Call(kAskMode));
    google::protobuf::Struct fields;
    if (!google::protobuf::util::JsonStringToMessage(reply, &fields).ok() ||
        !fields.fields().contains("name"))
      return absl::UnknownError("the robot's motion switcher gave no mode, but " +
                                absl::CEscape(reply.substr(0, 100)));
    return absl::CEscape(fields.fields().at("name").string_value());
  }

  absl::StatusOr<std::string> Call(int64_t api) {
    std::string parameter = "{}";
    ApiRequest request{};
    request.header.identity = {static_cast<int64_t>(1e9 * SteadySeconds()), api};
    request.parameter = parameter.data();
    std::optional<absl::StatusOr<std::string>> reply;
    const auto note = [&](const ApiResponse& response) {
      if (response.header.identity.id != request.header.identity.id) return;
      reply = std::string(response.data);
      if (response.header.status.code != 0)
        reply = absl::UnknownError(absl::StrCat("the robot's motion switcher gave the error ",
                                                response.header.status.code));
    };
    for (int attempt = 0; attempt < kAttempts && !reply; ++attempt) {
      requests_.Write(request);
      Within(kReplyS, [&] { return responses_.Take(note) && reply; });
    }
    return reply.value_or(
        absl::UnavailableError("the robot's motion switcher does not answer, so Unitree's "
                               "controller may still be running"));
  }

 private:
  DdsReader<ApiResponse> responses_;
  DdsWriter<ApiRequest> requests_;
};

}  // namespace

absl::Status ReleaseMakersController(DdsNode* node, const Robot::Confirm& confirm) {
  MotionSwitcher switcher(node);
  ABSL_RETURN_IF_ERROR(node->status());
  ABSL_ASSIGN_OR_RETURN(std::string mode, switcher.Mode());
  if (mode.empty()) return absl::OkStatus();
  ABSL_RETURN_IF_ERROR(
      confirm("Unitree's controller '" + mode +
              "' has the motors. Releasing it drops a robot that is not hanging."));
  for (int release = 0; release < kReleases && !mode.empty(); ++release) {
    // It may be busy. The mode tells whether this worked.
    switcher.Call(kReleaseMode).IgnoreError();
    std::this_thread::sleep_for(Seconds(kAfterReleaseS));
    ABSL_ASSIGN_OR_RETURN(mode, switcher.Mode());
  }
  return mode.empty() ? absl::OkStatus()
                      : absl::UnavailableError("Unitree's controller '" + mode +
                                               "' did not let go; release it with L2 and R2");
}

}  // namespace stride
