#include "services/cli/experiment_commands.h"
#include "services/cli/flags.h"

namespace stride {

void AddExperimentCommands(Commands* commands) {
  {
    auto [app, run] =
        commands->Add<Path>("report", "Write RUN/report.html", "runs/x2-walk", ReportCommand);
    app.add_option("RUN", run, "A run folder")->required();
  }
  {
    auto [app, options] =
        commands->Add<PlayOptions>("play", "Steer a policy in a window, or film it",
                                   "x2-robust --video walk.gif", PlayCommand);
    app.add_option("POLICY", options.policy, kPolicyHelp)->required();
    app.add_option("--video", options.video, "Write an .mp4 or .gif; needs no display")
        ->type_name("FILE");
    app.add_option("--seconds", options.seconds,
                   "How long to play; by default, a video lasts 6 s or the whole plan")
        ->check(Between(0.1, 3600));
    app.add_option("--width", options.width, "The picture's width in pixels")
        ->check(Between(64, 3840))
        ->capture_default_str();
    AddModelFlags(app, options.model);
    AddConditionFlags(app, options.conditions);
    AddFootstepFlags(app, options.footsteps);
  }
  {
    auto [app, options] =
        commands->Add<SweepOptions>("sweep", "Train variants with several seeds, and compare them",
                                    "push-curriculum", SweepCommand);
    app.add_option("SWEEP", options.file, "A shipped sweep's name or a YAML file")->required();
    app.add_option("--out", options.train.run.out, "The sweep's folder; runs/NAME by default")
        ->type_name("DIR");
    app.add_option("--set", options.train.run.settings,
                   "Change a key of every variant's task; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    app.add_option("--seeds", options.seeds, "The seeds to train, in place of the sweep's own")
        ->delimiter(',')
        ->type_name("A,B")
        ->allow_extra_args(false)
        ->check(Between(0, 1e15));
    app.add_option("--jobs", options.jobs,
                   "How many runs train at once; by default, as many as cores and memory allow")
        ->check(Between(1, 1024));
    app.add_option("--index", options.index,
                   "Train only this run, counted from 0. The last to end compares them all")
        ->check(Between(0, 1e6));
    app.add_option("--parent", options.parent)->group("");
    app.add_option("--actors", options.train.actors,
                   "How many local actors each run gets; 0 leaves the work to remote ones")
        ->check(Between(0, 1024));
    AddComputeFlags(app, options.train.run.compute);
    AddListenFlags(app, options.train.listen);
  }
  {
    auto [app, options] =
        commands->Add<CompareOptions>("compare", "Compare runs and policies on one common test",
                                      "runs/a runs/b --push 1", CompareCommand);
    app.add_option("POLICY", options.runs,
                   "Run folders, folders of them, policy files or shipped names")
        ->required();
    app.add_option("--episodes", options.episodes, "How many episodes each policy is tested for")
        ->check(Between(1, 100000))
        ->capture_default_str();
    app.add_option("--out", options.out, "The folder for compare.html and compare.csv")
        ->type_name("DIR")
        ->capture_default_str();
    AddModelFlags(app, options.model);
    AddConditionFlags(app, options.conditions);
  }
}

}  // namespace stride
