#include <cmath>

#include "services/cli/bench_command.h"
#include "services/cli/flags.h"
#include "services/cli/reference_pages.h"
#include "services/cli/task_commands.h"
#include "services/cli/training_commands.h"
#include "services/platform/process.h"

namespace stride {

namespace {

constexpr char kMetricsHelp[] = "Where to serve /metrics and /healthz, in plain HTTP";

void AddTaskFlags(CLI::App& app, RunOptions& run) {
  app.add_option("TASK", run.task, "A shipped task's name or a YAML file; x2-walk by default");
  const auto add_setting = [&](const std::string& name, const std::string& prefix,
                               const std::string& help) {
    return app
        .add_option_function<std::string>(
            name,
            [&run, prefix](const std::string& text) { run.settings.push_back(prefix + text); },
            help)
        ->trigger_on_parse();
  };
  add_setting("--set", "", "Change any key of the task; may be repeated")->type_name("KEY=VALUE");
  add_setting("--seed", "seed=", "The same as --set seed=N")->type_name("N");
  AddComputeFlags(app, run.compute);
}

void AddActorCount(CLI::App& app, TrainOptions& options) {
  app.add_option("--actors", options.actors,
                 "How many actor processes to start here; one for each core by default")
      ->check(Between(0, 1024));
}

void AddRunFlags(CLI::App& app, TrainOptions& options) {
  AddTaskFlags(app, options.run);
  app.add_option("--out", options.run.out, "The run's folder; runs/TASK by default")
      ->type_name("DIR");
  app.add_option_function<double>(
         "--steps", [&](double steps) { options.steps = std::llround(steps); },
         "Stop after this many steps. Schedules still follow the task's length")
      ->check(Between(1, 1e15))
      ->type_name("N");
  app.add_option("--from", options.run.from, "Start from this policy's weights")
      ->type_name("POLICY");
  AddListenFlags(app, options.listen);
}

struct NoFlags {};

struct ActorFlags {
  ActorOptions options;
  std::string metrics = "127.0.0.1:0";
  pid_t parent = 0;
};

struct RunFlags {
  Path run;
  bool as_json = false;
};

struct BenchFlags {
  TrainOptions options;
  double seconds = 15;
  bool as_json = false;
};

}  // namespace

void AddComputeFlags(CLI::App& app, v1::Compute& compute) {
  app.add_option_function<int>(
         "--threads", [&](int count) { compute.set_threads(count); },
         "The most threads that the learner may use; by default, the cores. They do not change the "
         "weights")
      ->check(Between(1, 256));
  app.add_option("--device", *compute.mutable_device(),
                 "Where the learner computes; cpu by default")
      ->check(CLI::IsMember({"cpu", "cuda"}));
  app.add_option("--precision", *compute.mutable_precision(),
                 "The learner's number format; bfloat16 by default if the GPU or CPU has it")
      ->check(CLI::IsMember({"float32", "bfloat16"}));
}

void AddListenFlags(CLI::App& app, ListenOptions& listen) {
  app.add_option("--listen", listen.address, "The address that actors and robots connect to")
      ->capture_default_str();
  app.add_option("--certs", listen.certs,
                 "The folder DIR/server from `stride certs`, for any address but loopback");
  app.add_option("--metrics", listen.metrics, kMetricsHelp)->capture_default_str();
}

void AddTrainingCommands(Commands* commands) {
  {
    auto [app, options] = commands->Add<TrainOptions>(
        "train", "Train a policy, with a learner and actors on this machine",
        "x2-walk --seed 2 --set ppo.clip=0.1", TrainCommand);
    AddRunFlags(app, options);
    AddActorCount(app, options);
    app.add_flag_callback(
        "--resume", [&run = options.run] { run.resume = Resume::kAlways; },
        "Continue the run in --out, or else the task's newest run");
  }
  {
    auto [app, options] = commands->Add<TrainOptions>(
        "learner", "Train with actors on other machines, resuming the run if it exists",
        "x2-walk --out runs/fleet", TrainCommand);
    options.run.resume = Resume::kIfThere;
    options.actors = 0;
    options.listen.address = "127.0.0.1:7600";
    AddRunFlags(app, options);
    app.add_flag("--stay", options.stay,
                 "When training is complete, go on serving policies and metrics");
  }
  {
    auto [app, flags] = commands->Add<ActorFlags>(
        "actor", "Simulate robots for a learner",
        "--learner 127.0.0.1:7600 --token runs/fleet/token", [](const ActorFlags& given) {
          return ActorCommand(given.options, given.metrics, given.parent);
        });
    ActorOptions& options = flags.options;
    options.threads = UsableCores();
    app.add_option("--learner", options.learner, "The learner's address")
        ->type_name("HOST:PORT")
        ->required();
    app.add_option("--token", options.token, "The run's token file, for a learner on this machine");
    app.add_option("--certs", options.certs, "The folder DIR/actor from `stride certs`");
    app.add_option("--threads", options.threads,
                   "How many threads simulate; one for each core by default")
        ->check(Between(1, 1024));
    app.add_flag("--stay", options.stay, "Wait for another run when this one is complete");
    app.add_option("--metrics", flags.metrics, kMetricsHelp)->capture_default_str();
    app.add_option("--parent", flags.parent)->group("");
  }
  {
    auto [app, flags] = commands->Add<RunFlags>(
        "inspect", "Describe a run or a policy file", "runs/x2-walk --json",
        [](const RunFlags& given) { return InspectCommand(given.run, given.as_json); });
    app.add_option("POLICY", flags.run, "A run folder, a policy file, or a shipped policy's name")
        ->required();
    app.add_flag("--json", flags.as_json, kJsonHelp);
  }
  {
    auto [app, run] = commands->Add<Path>(
        "replay-item", "Repeat the failed work item that ended a run, to debug it", "runs/x2-walk",
        ReplayItemCommand);
    app.add_option("RUN", run, "A run folder")->required();
  }
  {
    auto [app, options] = commands->Add<ImportOptions>(
        "import", "Turn a URDF or MJCF into a robot and a starter task",
        "my_robot.urdf --out my_robot", ImportCommand);
    app.add_option("MODEL", options.model, "A URDF or MJCF file")->required();
    app.add_option("--out", options.out, "Where to write robot.xml, robot.yaml and task.yaml")
        ->type_name("DIR")
        ->required();
    ImportChoices& choices = options.choices;
    const auto add_list = [&](const char* name, std::vector<std::string>& list, const char* type,
                              const char* help) {
      return app.add_option(name, list, help)->type_name(type)->allow_extra_args(false);
    };
    add_list("--keep", choices.keep, "JOINTS",
             "Let the policy drive these too: names, roles, groups, patterns, or all")
        ->delimiter(',');
    add_list("--weld", choices.weld, "NAMES", "Make these joints rigid; patterns work")
        ->delimiter(',');
    add_list("--pose", choices.pose, "JOINTS=RAD", "Hold joints at this angle; may be repeated");
    add_list("--gains", choices.gains, "JOINTS=KP,KD", "Give joints these gains; may be repeated");
    add_list("--mirror", choices.mirror, "NAME=NAME",
             "Pair two joints as mirror images; may be repeated");
    add_list("--feet", choices.feet, "LEFT,RIGHT", "The links that are the left and the right foot")
        ->delimiter(',');
    app.add_option("--imu", choices.imu, "The link or site in whose frame the IMU measures")
        ->type_name("NAME");
    app.add_option("--forward", choices.forward,
                   "The file's axis that the robot faces, as in --forward=-x")
        ->type_name("AXIS");
    app.add_option("--up", choices.up, "The file's axis that points up")->type_name("AXIS");
    app.add_flag("--no-trials", options.no_trials,
                 "Keep the guessed gains and cadence, without training to try them");
  }
  {
    auto [app, options] = commands->Add<CheckOptions>("check", "List every problem in a task",
                                                      "my_robot/task.yaml", CheckCommand);
    app.add_option("TASK", options.task, "A shipped task's name or a YAML file")->required();
    app.add_option("--set", options.settings, "Change any key of the task; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    app.add_option("--at", options.at,
                   "Print the task as it is at this step, or at a share of the run such as 25%")
        ->type_name("STEP");
  }
  commands->Add<NoFlags>("terms", "List the reward terms and the signals", "", [](NoFlags) {
    std::cout << TermsPage();
    return absl::OkStatus();
  });
  {
    auto [app, flags] = commands->Add<BenchFlags>(
        "bench", "Measure training speed, and where the time goes", "--json",
        [](const BenchFlags& given) {
          return BenchCommand(given.options, given.seconds, given.as_json);
        });
    AddTaskFlags(app, flags.options.run);
    app.add_option("--actors", flags.options.actors,
                   "How many actor processes to start; one for each core by default")
        ->check(Between(1, 1024));
    app.add_option("--seconds", flags.seconds, "How many seconds to train for")
        ->check(Between(0.1, 3600))
        ->capture_default_str();
    app.add_flag("--json", flags.as_json, kJsonHelp);
  }
}

}  // namespace stride
