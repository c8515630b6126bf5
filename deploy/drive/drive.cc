#include "deploy/drive/drive.h"

#include <sys/mman.h>

#include <csignal>
#include <iostream>
#include <thread>

#include "common/clock.h"
#include "common/policy/trained_ranges.h"
#include "deploy/drive/control_loop.h"
#include "deploy/log/flight_replay.h"

namespace stride {

namespace {

constexpr Seconds kGlanceEvery{0.004};

std::atomic<bool> quit = false;

void Say(const std::string& text) { std::cout << text + "\n" << std::flush; }

const char* Advice(State state, bool excite) {
  switch (state) {
    case State::kPassive:
    case State::kDamping:
      return "With the robot hanging, press start to move it to its rest pose.";
    case State::kHolding:
      return excite ? "Keep the robot hanging, stand clear, and press A for 20 s of the chirp."
                    : "Lower the robot onto its feet, steady it, and press A.";
    case State::kRunning:
      return "The sticks steer. X brings the robot to a stand, and B or select damps it.";
    case State::kStopping:
      return "Take hold of the robot, which is about to stop balancing.";
    default:
      return nullptr;
  }
}

// Tells the operator of every change, until the loop ends.
void Narrate(const ControlLoop& loop, const Controller& controller, Console* console, bool excite) {
  const double start_s = SteadySeconds();
  std::optional<std::pair<State, Fault>> told;
  for (bool ended = false; !ended; std::this_thread::sleep_for(kGlanceEvery)) {
    ended = loop.ended();
    if (const char* notice = console->TakeNotice()) Say(notice);
    const std::pair now{controller.state(), controller.fault()};
    if (std::exchange(told, now) == now) continue;
    Say(EventText(SteadySeconds() - start_s, NameOf(now.first),
                  now.second == Fault::kNone ? "" : NameOf(now.second), controller.fault_joint()));
    if (const char* advice = quit ? nullptr : Advice(now.first, excite))
      Say(absl::StrCat("  ", advice));
  }
}

absl::Status AwaitConsent(std::string_view warning, Robot* robot, std::optional<Gamepad>& gamepad) {
  Say(absl::StrCat(warning, " Press start to go on."));
  // The button must be seen up first.
  for (bool was_up = false; !quit; std::this_thread::sleep_for(kGlanceEvery)) {
    Readings readings;
    robot->Read(&readings);
    const Remote remote = RemoteOf(*robot, gamepad);
    if (remote.stop) break;
    if (was_up && remote.arm) return absl::OkStatus();
    was_up = remote.connected && !remote.arm;
  }
  return absl::CancelledError("stopped, with the robot left as it was");
}

absl::Status LoadPolicy(const DriveFlags& flags, Controller* controller) {
  ABSL_ASSIGN_OR_RETURN(const auto policy, Policy::Load(flags.policy));
  absl::Status status = CheckStands(policy->description().trained());
  if (!flags.allow_unproven)
    status.Update(CheckProven(policy->description().verdict(), "--allow-unproven"));
  if (policy->interface().has_stance())
    status.Update(Invalid("it follows footsteps, and a remote gives velocities"));
  if (status.ok()) status = controller->SetPolicy(policy);
  return At(flags.policy.string(), status);
}

absl::Status Drive(const DriveFlags& flags, const ServerSupply& supply) {
  if (!flags.server.empty() && !supply) return Invalid("this program was built without --server");
  std::optional<Guard> guard;
  if (!flags.dry_run) {
    ConnectOptions to_damp = flags.connection;
    to_damp.only_to_damp = true;
    ABSL_ASSIGN_OR_RETURN(guard, Guard::Start([&]() -> absl::StatusOr<std::unique_ptr<Hardware>> {
                            return flags.robot->connect(to_damp);
                          }));
  }
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { quit = true; });
  // A robot must not fall because a terminal's connection dropped.
  for (const int signal : {SIGHUP, SIGPIPE}) std::signal(signal, SIG_IGN);
  std::optional<Gamepad> gamepad;
  if (!flags.gamepad.empty()) {
    ABSL_ASSIGN_OR_RETURN(gamepad, Gamepad::Open(flags.gamepad));
  }
  std::unique_ptr<Robot> robot;
  {
    // For the threads that receive the robot's messages.
    const RealTimePriority priority(ControlLoop::kPriority);
    if (!priority.granted())
      Say("Real-time priority is not allowed here, so a busy computer may damp the robot. Allow it "
          "with `ulimit -r 90`, or with CAP_SYS_NICE.");
    ABSL_ASSIGN_OR_RETURN(robot, flags.robot->connect(flags.connection));
  }
  GuardedRobot guarded(robot.get(), guard ? &*guard : nullptr);
  const ControllerOptions options{.dry_run = flags.dry_run,
                                  .absent_joints = robot->AbsentJoints(),
                                  .allow_unproven_policy = flags.allow_unproven};
  // A policy that is refused leaves no log behind.
  if (Controller probe(&guarded, options); flags.server.empty()) {
    ABSL_RETURN_IF_ERROR(LoadPolicy(flags, &probe));
  }
  std::unique_ptr<FlightRecorder> recorder;
  if (!flags.log.empty()) {
    ABSL_ASSIGN_OR_RETURN(recorder, FlightRecorder::Open(flags.log));
    Say("The flight log is " + flags.log.string() + ".");
  }
  Controller controller(&guarded, options, recorder.get());
  std::shared_ptr<void> client;
  if (flags.server.empty()) {
    ABSL_RETURN_IF_ERROR(LoadPolicy(flags, &controller));
  } else {
    ABSL_ASSIGN_OR_RETURN(client, supply(flags, &controller, Say));
  }
  if (flags.dry_run) {
    Say("This is a dry run: nothing is sent to the robot.");
  } else if (guard) {
    ABSL_RETURN_IF_ERROR(guard->AwaitReady());
    ABSL_RETURN_IF_ERROR(robot->TakeOver(
        [&](std::string_view warning) { return AwaitConsent(warning, robot.get(), gamepad); }));
  }

  mlockall(MCL_CURRENT | MCL_ONFAULT);
  Console console(&controller, flags.excite);
  ControlLoop loop(&guarded, &gamepad, &controller, &console);
  {
    const std::jthread stepper([&] { loop.Run(quit); });
    Narrate(loop, controller, &console, flags.excite);
  }
  Say("loop: " + loop.timing());
  if (loop.trouble() != nullptr) return absl::AbortedError(loop.trouble());
  return recorder == nullptr ? absl::OkStatus() : recorder->Close();
}

}  // namespace

int DriveMain(int argc, char** argv, std::span<const RobotKind> robots,
              const ServerSupply& supply) {
  const std::string program = Path(argv[0]).filename();
  const auto flags = ParseDriveFlags({argv, static_cast<size_t>(argc)}, robots);
  if (flags.ok() && flags->help) {
    std::cout << DriveUsage(program, robots);
    return 0;
  }
  const absl::Status status = flags.ok() ? Drive(*flags, supply) : flags.status();
  if (status.ok()) return 0;
  std::cerr << absl::StrCat(program, ": ", status.message(), flags.ok() ? "" : "; see --help",
                            "\n");
  return BlamesUser(status) ? 2 : 1;
}

}  // namespace stride
