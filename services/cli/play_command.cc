#include <iostream>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "actor/evaluation/walk_test.h"
#include "actor/render/viewer.h"
#include "common/clock.h"
#include "services/cli/experiment_commands.h"
#include "services/platform/process.h"
#include "services/platform/resolve_names.h"

namespace stride {

namespace {

constexpr double kVideoS = 6, kVideoHz = 25, kShoveMPerS = 0.6;

std::string Describe(const Command& command) {
  return absl::StrFormat("forward %.1f m/s, left %.1f m/s, turn %.1f rad/s", command.vx_m_s,
                         command.vy_m_s, command.yaw_rate_rad_s);
}

// Returns false to quit.
bool Steer(char key, Command* command, TestEpisodes* episode) {
  constexpr std::string_view kShoves = "IJKL";
  command->vx_m_s += 0.1 * ((key == 'W') - (key == 'S'));
  command->vy_m_s += 0.1 * ((key == 'Q') - (key == 'E'));
  command->yaw_rate_rad_s += 0.2 * ((key == 'A') - (key == 'D'));
  if (key == ' ') *command = {};
  if (const size_t quarter = kShoves.find(key); quarter != std::string_view::npos)
    Shove(0, kShoveMPerS, quarter * kTwoPi / 4, &episode->environment().simulation());
  return key != '\033';
}

absl::Status Interact(const Policy& policy, const v1::TestSlice& test, Command command,
                      const FootstepPlan& plan, double seconds, TestEpisodes* episode,
                      Viewer* viewer) {
  const double dt_s = policy.interface().control_dt_s(), start_s = SteadySeconds();
  double due_s = start_s;
  while (SteadySeconds() - start_s < seconds) {
    // Slow drawing drops frames, and only very slow drawing slows the robot.
    due_s = std::max(due_s, SteadySeconds() - 0.2);
    while (due_s <= SteadySeconds()) {
      due_s += dt_s;
      if (episode->Step(OnlyLane(0), policy.network()) == 0) episode->Begin(0, 0, 0, command, plan);
    }
    viewer->Draw(plan.empty()
                     ? Describe(command) + "\nW S, Q E, A D steer; space stops; I J K L push"
                     : "I J K L push");
    for (const char key : viewer->Show()) {
      if (!Steer(key, &command, episode)) return absl::OkStatus();
      command = GivenCommand(test, command);
      episode->environment().Prescribe(0, command, plan);
      if (plan.empty()) Say(Describe(command));
    }
    std::this_thread::sleep_for(Seconds(due_s - SteadySeconds()));
  }
  return absl::OkStatus();
}

absl::Status Film(const PlayOptions& options, double length_s, int height, const Policy& policy,
                  TestEpisodes* episode, Viewer* viewer) {
  const double dt_s = policy.interface().control_dt_s();
  const bool gif = absl::AsciiStrToLower(options.video.extension().string()) == ".gif";
  const std::string encoder =
      absl::StrCat("ffmpeg -v error -y -f rawvideo -pix_fmt rgb24 -r ", kVideoHz, " -s ",
                   options.width, "x", height, " -i - ",
                   gif ? "-vf 'vflip,split[a][b];[a]palettegen=48[p];[b][p]paletteuse=none'"
                       : "-vf vflip -pix_fmt yuv420p",
                   " ", ShellWord("file:" + options.video.string()));
  FILE* pipe =
      popen(encoder.c_str(), "w");  // NOLINT(bugprone-command-processor): the path is quoted.
  if (pipe == nullptr) return FileError("ffmpeg");
  for (int frame = 0, steps = 0; frame < length_s * kVideoHz && ferror(pipe) == 0; ++frame) {
    for (; steps * dt_s < frame / kVideoHz - 1e-9; ++steps)
      episode->Step(OnlyLane(0), policy.network());
    viewer->Draw("");
    const auto pixels = viewer->Pixels();
    std::fwrite(pixels.data(), 1, pixels.size(), pipe);
  }
  if (pclose(pipe) != 0)
    return absl::InternalError("ffmpeg, which must be on the PATH, did not write " +
                               options.video.string());
  std::cout << "Wrote " << options.video.string() << "\n";
  return absl::OkStatus();
}

}  // namespace

absl::Status PlayCommand(const PlayOptions& options) {
  const std::string kind = absl::AsciiStrToLower(options.video.extension().string());
  if (!options.video.empty() && kind != ".mp4" && kind != ".gif")
    return Invalid("--video: the name must end in .mp4 or .gif");
  if (options.width % 8 != 0) return Invalid("--width: must be a multiple of 8");
  ABSL_ASSIGN_OR_RETURN(const auto policy, FindPolicy(options.policy));
  ABSL_ASSIGN_OR_RETURN(const Subject subject, Subject::Of(*policy, options.model));
  ABSL_RETURN_IF_ERROR(subject.Check(options.conditions));
  for (const std::string& note : subject.Notes()) Say(note);
  const auto& compiled = subject.compiled;
  const v1::TestSlice test = subject.tests().Sample(
      options.conditions, 0, 1,
      options.seconds.value_or(options.video.empty() ? kTestLengthS : kVideoS));
  ABSL_ASSIGN_OR_RETURN(const auto episode, TestEpisodes::Create(compiled, test));
  ABSL_ASSIGN_OR_RETURN(const RequestedPlan requested, PlanFor(*compiled, options.footsteps, test));
  const Command asked = TestCommand(test, 0).command, command = GivenCommand(test, asked);
  if (Describe(command) != Describe(asked))
    Say("the command is held to the trained range: " + Describe(command));
  episode->Begin(0, 0, 0, command, requested.plan);
  const int height = options.width * 3 / 4;
  ABSL_ASSIGN_OR_RETURN(const auto viewer,
                        Viewer::Open(episode->environment().simulation(), options.width, height,
                                     options.video.empty()));
  viewer->Mark(requested.plan, requested.obstacles);
  if (options.video.empty())
    return Interact(*policy, test, command, requested.plan, options.seconds.value_or(INFINITY),
                    episode.get(), viewer.get());
  const auto footsteps = static_cast<int>(std::ranges::count_if(requested.plan, &Footstep::lifts));
  const double usual_s =
      requested.plan.empty() ? kVideoS : PlanTimeLimitS(compiled->bundle.task(), footsteps);
  return Film(options, options.seconds.value_or(usual_s), height, *policy, episode.get(),
              viewer.get());
}

}  // namespace stride
