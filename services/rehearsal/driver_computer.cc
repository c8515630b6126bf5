#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <regex>

#include "absl/strings/str_join.h"
#include "deploy/drive/real_time.h"
#include "services/platform/process.h"
#include "services/rehearsal/robot_computer.h"

namespace stride {

namespace {

constexpr int kPriority = 70;
constexpr double kPressS = 0.06, kSticksLastS = 0.1, kStartS = 30;

// The value of an enumeration that starts at zero and ends at `last`, by its name.
template <typename Enum>
Enum Named(std::string_view name, Enum last) {
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    if (NameOf(static_cast<Enum>(value)) == name) return static_cast<Enum>(value);
  }
  return {};
}

// It knows of the driver what an operator does: the lines that it prints.
class DriverComputer final : public RobotComputer {
 public:
  DriverComputer(SimulatedRobot* robot, const Policy& policy) : robot_(*robot), policy_(policy) {}
  DriverComputer(const DriverComputer&) = delete;
  ~DriverComputer() override { HangUp(); }

  absl::Status Start(std::vector<std::string> arguments) {
    std::array<int, 2> sockets{}, pipe{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets.data()) != 0 ||
        pipe2(pipe.data(), O_CLOEXEC) != 0)
      return absl::ErrnoToStatus(errno, "starting the driver");
    socket_ = Descriptor(sockets[0]);
    output_ = Descriptor(pipe[0]);
    const Descriptor input(sockets[1]), output(pipe[1]);
    fcntl(output_.get(), F_SETFL, O_NONBLOCK);
    const Path program = arguments[0];
    process_ = Spawn(program, std::move(arguments), input, output);
    priority_.emplace(kPriority);
    return process_ != 0 ? absl::OkStatus() : FileError(program);
  }

  absl::StatusOr<bool> IsReady() override {
    if (event_ || (answers_ && now_s_ < kStartS)) return event_.has_value();
    End();
    return absl::FailedPreconditionError("the driver did not start. It said:\n  " +
                                         absl::StrJoin(lines_, "\n  "));
  }
  bool real_time() const override { return true; }
  double response_s() const override { return 2 * kPressS; }

  absl::Status Ask(Request request) override {
    Press(request == Request::kArm    ? &Remote::arm
          : request == Request::kHold ? &Remote::hold
          : request == Request::kStop ? &Remote::stop
                                      : &Remote::run);
    return absl::OkStatus();
  }
  void SetVelocity(const Command& command) override {
    command_ = command;
    commanded_s_ = now_s_;
  }

  void Step(double now_s, Mishap mishap) override {
    now_s_ = now_s;
    StandInState state{.readings = {}, .remote = {.connected = true}, .mishap = mishap};
    robot_.Read(&state.readings);
    if (now_s - commanded_s_ < kSticksLastS)
      SetSticks(command_, policy_.description().trained(), &state.remote);
    if (now_s >= pressed_s_ && now_s - pressed_s_ < kPressS) state.remote.*button_ = true;
    MotorCommands commands;
    answers_ = send(socket_.get(), &state, sizeof state, MSG_NOSIGNAL) == sizeof state &&
               recv(socket_.get(), &commands, sizeof commands, 0) == sizeof commands;
    if (answers_) robot_.Write(commands);
    ReadLines();
  }

  Event event() const override { return event_.value_or(Event()); }

  void Finish(RehearsalResult* result) override {
    End();
    result->policy_sha256 = policy_.sha256();
    if (result->driver_output.empty()) result->driver_output = lines_;
  }

 private:
  void Press(bool Remote::* button, double after_s = 0) {
    button_ = button;
    pressed_s_ = now_s_ + after_s;
  }

  void ReadLines() {
    std::array<char, 4096> bytes{};
    for (ssize_t count = 0; (count = read(output_.get(), bytes.data(), bytes.size())) > 0;)
      unread_.append(bytes.data(), count);
    for (size_t end = 0; (end = unread_.find('\n')) != std::string::npos;
         unread_.erase(0, end + 1)) {
      const std::string& line = lines_.emplace_back(unread_, 0, end);
      static const std::regex kEvent(R"([0-9.]+ s: (\w+)(?: \((\w+)(?: of (.*))?\))?)");
      if (std::smatch parts; std::regex_match(line, parts, kEvent))
        event_ = {Named(parts.str(1), State::kExciting),
                  Named(parts.str(2), Fault::kPolicyReplaced), parts.str(3)};
      if (line.ends_with("Press start to go on.")) Press(&Remote::arm, kPressS);
    }
  }

  // The driver ends when its robot is gone.
  void HangUp() {
    priority_.reset();
    socket_ = Descriptor();
    if (process_ != 0) waitpid(std::exchange(process_, 0), nullptr, 0);
  }

  void End() {
    HangUp();
    ReadLines();
  }

  SimulatedRobot& robot_;
  const Policy& policy_;
  Descriptor socket_, output_;
  pid_t process_ = 0;
  std::optional<RealTimePriority> priority_;
  bool answers_ = true;
  std::string unread_;
  std::vector<std::string> lines_;
  std::optional<Event> event_;
  Command command_;
  bool Remote::* button_ = &Remote::arm;
  double now_s_ = 0, commanded_s_ = -INFINITY, pressed_s_ = -INFINITY;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RobotComputer>> StartDriver(SimulatedRobot* robot,
                                                           const Policy& policy,
                                                           const RehearsalOptions& options,
                                                           const Path& cache) {
  const Path program = ExecutablePath().replace_filename("stride-stand-in-" + options.driver);
  if (!std::filesystem::exists(program))
    return absl::NotFoundError(program.string() +
                               " was not built; it needs CycloneDDS, as docs/unitree-g1.md says");
  const auto& revisions = policy.interface().revisions();
  if (options.revision.empty() && revisions.empty())
    return Invalid("this policy names no revision of its robot, so give --revision");
  std::vector<std::string> arguments{
      program, options.revision.empty() ? revisions[0] : options.revision,
      absl::StrJoin(robot->JointNames(), ","), cache,
      // No robot can be hurt here, and a rehearsal is how one finds out.
      "--allow-unproven", options.record.empty() ? "--no-log" : "--log=" + options.record.string()};
  if (options.excite) arguments.emplace_back("--excite");
  std::ranges::copy(options.driver_flags, std::back_inserter(arguments));
  auto computer = std::make_unique<DriverComputer>(robot, policy);
  ABSL_RETURN_IF_ERROR(computer->Start(std::move(arguments)));
  return computer;
}

}  // namespace stride
