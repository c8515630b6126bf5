#include "services/cli/flags.h"
#include "services/cli/policy_commands.h"
#include "services/evaluation/footstep_request.h"

namespace stride {

constexpr char kConditionsGroup[] = "Conditions";

// With the bounds that a task file has for the same key.
void AddConditionFlags(CLI::App& app, v1::Conditions& conditions) {
  const auto add = [&](const std::string& name, const std::string& key, const std::string& help) {
    const auto* field = v1::Conditions::descriptor()->FindFieldByName(key);
    const auto set = [&conditions, field](double value) {
      if (field->message_type() == nullptr)
        return conditions.GetReflection()->SetDouble(&conditions, field, value);
      conditions.mutable_vx_m_s()->set_min(value);
      conditions.mutable_vx_m_s()->set_max(value);
    };
    return app.add_option_function<double>(name, set, help)
        ->group(kConditionsGroup)
        ->check(Between(field->options().GetExtension(v1::min),
                        field->options().GetExtension(v1::max)));
  };
  add("--push", "push_m_s", "Every 4 s, set the base's velocity to within this many m/s per axis");
  add("--punch", "punch_n", "About every 3 s, hit a random link with this many newtons for 0.08 s");
  add("--friction", "friction", "The ground's coefficient of friction; 0.6 by default");
  add("--payload", "payload_kg", "Kilograms added to the trunk");
  add("--delay-ms", "delay_ms", "Milliseconds from the policy's action to the motors");
  add("--bumps", "bump_height_m",
      "Walk on bumps that are up to this many metres above or below level");
  add("--slope", "slope_deg", "Walk on pyramids with a slope of this many degrees");
  add("--steps-m", "step_height_m", "Walk on tiles whose heights differ by up to this many metres");
  add("--vx", "vx_m_s",
      "Forward command in m/s. With no command given, every trained band is tested");
  add("--vy", "vy_m_s", "Leftward command in m/s");
  add("--yaw-rate", "yaw_rate_rad_s", "Turning command in rad/s");
  add("--rise", "rise_m", "For a footstep policy, the height of a stair in metres; 0.1 by default");
  app.add_option_function<std::string>(
         "--mode", [&](const std::string& mode) { conditions.set_mode(mode); },
         "For a footstep policy, test only this mode, such as stairs_up")
      ->group(kConditionsGroup);
  add("--shove", "shove_m_s",
      "Twice an episode, add this many m/s to the base in a random direction")
      ->each([&](const std::string&) { conditions.set_random_shoves(2); });
  app.add_flag_callback(
         "--beyond-range", [&] { conditions.set_beyond_range(true); },
         "Give commands outside the trained range as they are; a robot would limit them")
      ->group(kConditionsGroup);
  app.add_flag_callback(
         "--soles-only", [&] { conditions.set_soles_only(true); }, "Let only the soles collide")
      ->group(kConditionsGroup);
}

void AddModelFlags(CLI::App& app, ModelChoice& model) {
  auto* file =
      app.add_option(
             "--model", model.file,
             "Simulate a maker's own MJCF or URDF, or a shipped robot, and not the policy's model")
          ->type_name("FILE");
  app.add_option("--hold", model.holds,
                 "Hold these joints of that model with these gains; may be repeated")
      ->type_name("JOINTS=KP,KD")
      ->allow_extra_args(false)
      ->needs(file);
}

void AddFootstepFlags(CLI::App& app, FootstepRequest& request) {
  auto* plan =
      app.add_option("--plan", request.plan, "Footsteps to walk: a CSV file of x, y, z and heading")
          ->type_name("FILE")
          ->excludes("--mode", "--rise");
  auto* goal = app.add_option("--goal", request.goal,
                              "A pose to walk to, in metres and radians from the start")
                   ->type_name("X,Y,HEADING")
                   ->excludes(plan)
                   ->excludes("--mode", "--rise");
  app.add_option("--obstacle", request.obstacles,
                 "A post to avoid, or a wall as X1,Y1,X2,Y2,RADIUS; may be repeated")
      ->type_name("X,Y,RADIUS")
      ->allow_extra_args(false)
      ->needs(goal);
}

namespace {

struct ExportFlags {
  std::string policy;
  Path onnx;
};

void AddEvalFlags(CLI::App& app, EvalOptions& options) {
  AssessOptions& assess = options.assess;
  app.add_option("POLICY", options.policy, kPolicyHelp)->required();
  AddModelFlags(app, options.model);
  AddConditionFlags(app, assess.conditions);
  app.add_option("--episodes", assess.episodes,
                 "How many episodes to run in all, or for each mode of a footstep policy")
      ->check(Between(1, 100000))
      ->capture_default_str();
  app.add_option("--seconds", options.length_s, "The length of each episode; 20 by default")
      ->check(Between(3, 3600));
  app.add_option("--seed", assess.seed, "The seed of the random starts and pushes")
      ->check(Between(0, 1e15));
  app.add_flag("--trials", assess.trials,
               "Also run the further trials that the policy's task declares");
  app.add_flag("--grid", assess.grid,
               "Also vary friction, payload, delay and pushes, past the trained ranges");
  app.add_flag("--all", options.all, "Print every measure after the verdict");
  app.add_flag("--quick", options.quick,
               "With --all or --json, leave out the search for the largest push");
  auto* tour = app.add_flag("--tour", options.tour,
                            "Run the waypoint-and-punch benchmark in place of the walk test")
                   ->excludes("--seconds", "--trials", "--grid", "--all");
  for (CLI::Option* option : app.get_options()) {
    if (option->get_group() == kConditionsGroup) tour->excludes(option);
  }
  app.add_option("--waypoint-gain", options.gains.position_per_s,
                 "On the tour, the commanded m/s for each metre that is left to the waypoint")
      ->check(Between(0.01, 100))
      ->capture_default_str()
      ->needs(tour);
  app.add_option("--top-speed", options.gains.top_speed_m_s,
                 "On the tour, the fastest command in m/s")
      ->check(Between(0.01, 10))
      ->capture_default_str()
      ->needs(tour);
  app.add_flag("--batched", assess.batched,
               "Use the training engine, which is quicker than MuJoCo but is not the judge")
      ->excludes("--model");
  app.add_flag("--check", options.check, kCheckHelp);
  app.add_flag("--json", options.as_json, kJsonHelp);
}

}  // namespace

void AddPolicyCommands(Commands* commands) {
  {
    auto [app, options] =
        commands->Add<EvalOptions>("eval", "Say whether a policy walks, and measure it",
                                   "runs/x2-walk --push 0.5 --json", EvalCommand);
    AddEvalFlags(app, options);
  }
  {
    auto [app, options] = commands->Add<AdoptOptions>(
        "adopt", "Make a policy from another trainer's ONNX network",
        "policy.onnx --describe policy.yaml --out theirs.policy", AdoptCommand);
    app.add_option("ONNX", options.onnx, "An ONNX file with a feed-forward network")->required();
    app.add_option("--describe", options.description,
                   "A YAML file with its joints, inputs and gains; Stride's own ONNX needs none")
        ->type_name("FILE");
    auto* task =
        app.add_option("--task", options.task,
                       "In place of a description, the task that it was trained on from Python")
            ->type_name("TASK")
            ->excludes("--describe");
    app.add_option("--set", options.settings,
                   "A key of that task that was changed for training; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false)
        ->needs(task);
    app.add_option("--out", options.out, "The policy file to write")->type_name("FILE")->required();
  }
  {
    auto [app, flags] = commands->Add<ExportFlags>(
        "export", "Write a policy as ONNX", "runs/x2-walk --onnx policy.onnx",
        [](const ExportFlags& given) { return ExportCommand(given.policy, given.onnx); });
    app.add_option("POLICY", flags.policy, kPolicyHelp)->required();
    app.add_option("--onnx", flags.onnx, "The file to write")->type_name("FILE")->required();
  }
}

}  // namespace stride
