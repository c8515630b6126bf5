#include "services/cli/flags.h"
#include "services/cli/robot_commands.h"
#include "services/identification/identify.h"

namespace stride {

namespace {

struct CertsFlags {
  Path folder;
  int days = 730;
};

void AddRehearseFlags(CLI::App& app, RehearseOptions& options) {
  RehearsalOptions& rehearsal = options.rehearsal;
  app.add_option("POLICY", options.policy, kPolicyHelp)->required();
  app.add_option("--server", rehearsal.server, "Query this server for every action, in real time")
      ->type_name("HOST:PORT");
  app.add_option("--certs", rehearsal.certs, "The folder DIR/robot from `stride certs`")
      ->needs("--server");
  app.add_flag("--query", options.query,
               "Start a local server and query it; the next three options imply this");
  app.add_option("--loss", rehearsal.loss, "The chance of losing each request, and each reply")
      ->check(Between(0, 1));
  app.add_option("--network-delay-ms", rehearsal.network_delay_ms,
                 "Milliseconds by which each reply is delayed")
      ->check(Between(0, 1000));
  app.add_flag("!--no-cache", rehearsal.cache,
               "Run without the cached policy that covers for late or lost replies");
  auto* driver =
      app.add_option("--driver", rehearsal.driver,
                     "Run stride-drive itself, in real time, against a stand-in for this robot")
          ->check(CLI::IsMember({"unitree-g1"}))
          ->excludes("--server", "--query", "--loss", "--network-delay-ms", "--no-cache");
  app.add_option("--revision", rehearsal.revision,
                 "The hardware revision that the stand-in reports; by default, one that fits")
      ->needs(driver);
  app.add_option("--driver-flag", rehearsal.driver_flags,
                 "A flag for stride-drive, as in --driver-flag=--dry-run")
      ->allow_extra_args(false)
      ->needs(driver);
  AddModelFlags(app, options.model);
  AddConditionFlags(app, rehearsal.conditions);
  app.remove_option(app.get_option("--beyond-range"));
  const auto set_mishap = [&](const std::string& name) {
    rehearsal.mishap =
        static_cast<Mishap>(std::ranges::find(kMishapNames, name) - std::begin(kMishapNames));
  };
  auto* fault =
      app.add_option_function<std::string>(
             "--fault", set_mishap, "Cause this fault, and report how soon the robot is damped")
          ->check(CLI::IsMember(
              std::vector<std::string>(std::begin(kMishapNames) + 1, std::end(kMishapNames))));
  app.add_option("--fault-at", rehearsal.mishap_at_s,
                 "When the fault comes, in seconds after the robot starts to run")
      ->check(Between(0, 3600))
      ->capture_default_str()
      ->needs(fault);
  AddFootstepFlags(app, rehearsal.footsteps);
  app.add_flag("--shuffle-joints", rehearsal.shuffle_joints,
               "Have the driver list its joints in a random order");
  app.add_option("--episodes", options.episodes,
                 "How many episodes to run; 10, or 1 with a server, driver, plan or goal")
      ->check(Between(1, 10000));
  app.add_option("--seconds", options.length_s, "The length of each episode; 20 by default")
      ->check(Between(3, 3600));
  app.add_option("--stop-commands-at", rehearsal.stop_commands_at_s,
                 "Stop sending velocity commands after this many seconds")
      ->check(Between(0, 3600));
  app.add_option("--seed", rehearsal.seed,
                 "The seed of the starts, the joints' order and the lost messages")
      ->check(Between(0, 1e15));
  app.add_option("--record", rehearsal.record, "Write a flight log")->type_name("FILE");
  app.add_flag("--excite", rehearsal.excite,
               "Play the chirp for `stride identify` on the hanging robot")
      ->excludes(fault, "--episodes", "--seconds", "--stop-commands-at");
  app.add_flag("--check", options.check, kCheckHelp);
  app.add_flag("--json", options.as_json, kJsonHelp);
}

}  // namespace

void AddRobotCommands(Commands* commands) {
  {
    auto [app, options] = commands->Add<ServeOptions>("serve", "Serve policies to robots",
                                                      "runs/x2-robust", ServeCommand);
    app.add_option("RUN", options.source,
                   "A run folder, for its released policy; or a policy file or shipped name")
        ->required();
    AddListenFlags(app, options.listen);
    app.add_flag("--wait", options.wait, "Wait for a learner to create the folder RUN");
    app.add_flag("--allow-unproven", options.allow_unproven,
                 "Serve a policy that failed its test, or never had one");
  }
  {
    auto [app, options] = commands->Add<JudgeOptions>(
        "judge", "Test a policy, and write it with the verdict that robots need",
        "old.policy --out judged.policy", JudgeCommand);
    app.add_option("POLICY", options.policy, kPolicyHelp)->required();
    app.add_option("--out", options.out, "The policy file to write")->type_name("FILE")->required();
    AddModelFlags(app, options.model);
  }
  {
    auto [app, options] = commands->Add<ReleaseOptions>(
        "release", "Choose the policy that robots get", "runs/x2-robust", ReleaseCommand);
    app.add_option("RUN", options.run, "A run folder");
    auto* policy = app.add_option("--policy", options.policy,
                                  "The policy to release; the run's final one by default");
    auto* force = app.add_flag(
        "--force", options.force,
        "Release it untested. Robots still refuse an unproven policy unless told not to");
    auto* back = app.add_flag("--rollback", options.rollback, "Go back to the previous release")
                     ->excludes(policy, force);
    auto* server =
        app.add_option("--server", options.server, "Release through this server, with no RUN")
            ->type_name("HOST:PORT");
    app.add_flag("--list", options.list,
                 "Show each release's date, steps and verdict, and whether it was forced; the "
                 "present one last")
        ->excludes(policy, force, back, server);
    app.add_option("--token", options.token, "The run's token file, for a server on this machine")
        ->needs(server);
    app.add_option("--certs", options.certs, "The folder DIR/operator from `stride certs`")
        ->needs(server);
    AddModelFlags(app, options.model);
    app.get_option("--model")->excludes("--force", "--rollback", "--list");
  }
  {
    auto [app, options] = commands->Add<RehearseOptions>(
        "rehearse", "Drive a simulated robot through the robot library",
        "x2-robust --shuffle-joints --delay-ms 10 --json", RehearseCommand);
    AddRehearseFlags(app, options);
  }
  {
    auto [app, options] = commands->Add<FlightReplayOptions>(
        "replay", "Show a robot's flight log, and run a policy on it",
        "flight.log x2-robust --csv flight.csv", FlightReplayCommand);
    app.add_option("LOG", options.log, "A flight log")->required();
    app.add_option("POLICY", options.policy, "The policy to compare with the logged targets");
    app.add_option("--csv", options.csv, "Also write the log as a table")->type_name("FILE");
    app.add_flag("--json", options.as_json, kJsonHelp);
  }
  {
    auto [app, options] = commands->Add<IdentifyOptions>(
        "identify", "Fit a robot's motors to logs of it moving while it hangs",
        "chirp.log --robot g1 --task g1-joystick --out my_g1", IdentifyCommand);
    app.add_option("LOG", options.logs,
                   "Flight logs with a chirp, or CSV files of times, targets and angles")
        ->required();
    app.add_option("--robot", options.robot, "A robot file, or a shipped robot's name")
        ->type_name("FILE")
        ->required();
    app.add_option("--out", options.out, "The folder for the fitted robot, its task and a report")
        ->type_name("DIR")
        ->required();
    app.add_option("--task", options.task, "The task that the written task extends")
        ->type_name("TASK")
        ->capture_default_str();
    app.add_option("--validate", options.validation, "A log to predict, which is not fitted")
        ->type_name("LOG");
    app.add_flag("--json", options.as_json, kJsonHelp);
  }
  {
    auto [app, flags] = commands->Add<CertsFlags>(
        "certs", "Make a fleet's authority and certificates", "certs",
        [](const CertsFlags& given) { return CertsCommand(given.folder, given.days); });
    app.add_option("DIR", flags.folder,
                   "The folder to write. To renew a role, delete its subfolder and run this again")
        ->required();
    app.add_option("--days", flags.days, "How many days the roles' certificates last")
        ->check(Between(1, 3650))
        ->capture_default_str();
  }
}

}  // namespace stride
