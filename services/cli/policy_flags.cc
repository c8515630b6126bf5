#include "services/cli/flags.h"
#include "services/cli/policy_commands.h"
#include "services/evaluation/footstep_request.h"

namespace stride {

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
    app.add_option_function<double>(name, set, help)
        ->check(Between(field->options().GetExtension(v1::min),
                        field->options().GetExtension(v1::max)));
  };
  add("--push", "push_m_s", "Every 4 s, set the base's velocity to within this many m/s per axis");
  add("--friction", "friction", "Of the ground; 0.6 by default");
  add("--payload", "payload_kg", "Kilograms added to the trunk");
  add("--delay-ms", "delay_ms", "From the policy to the motors");
  add("--bumps", "bump_height_m", "Ground within this many metres of level");
  add("--slope", "slope_deg", "Pyramids of this many degrees");
  add("--steps-m", "step_height_m", "Tiles up to this many metres apart");
  add("--vx", "vx_m_s", "Forward command in m/s; by default spread over 0.1 to 0.5");
  add("--vy", "vy_m_s", "Leftward command in m/s");
  add("--yaw-rate", "yaw_rate_rad_s", "Turning command in rad/s");
  add("--rise", "rise_m", "With footsteps, of the stairs in metres; 0.1 by default");
  app.add_option_function<std::string>(
      "--mode", [&](const std::string& mode) { conditions.set_mode(mode); },
      "With footsteps, one mode, such as stairs_up");
}

void AddRouteFlags(CLI::App& app, FootstepRequest& route) {
  auto* plan =
      app.add_option("--plan", route.plan, "Footsteps to walk: a CSV file of x, y, z and heading")
          ->type_name("FILE")
          ->excludes("--mode");
  auto* goal = app.add_option("--goal", route.goal,
                              "A pose to walk to, in metres and radians from the start")
                   ->type_name("X,Y,HEADING")
                   ->excludes(plan)
                   ->excludes("--mode");
  app.add_option("--obstacle", route.obstacles,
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

}  // namespace

void AddPolicyCommands(Commands* commands) {
  {
    auto [app, options] = commands->Add<EvalOptions>("eval", "Run the walk test",
                                                     "runs/x2-walk --push 0.5 --json", EvalCommand);
    app.add_option("POLICY", options.policy, kPolicyHelp)->required();
    AddConditionFlags(app, options.assess.conditions);
    app.add_option("--episodes", options.assess.episodes,
                   "Of 20 s each; with footsteps, plans in each mode")
        ->check(Between(1, 100000))
        ->capture_default_str();
    app.add_option("--seed", options.assess.seed, "Of the starts and pushes")
        ->check(Between(0, 1e15));
    app.add_flag("--trials", options.assess.trials,
                 "Also run the further trials that the policy's task declares");
    app.add_flag("--grid", options.assess.grid,
                 "Also vary friction, payload, delay and pushes, past the trained ranges");
    app.add_flag("!--quick", options.assess.recovery, "Leave out the search for the largest push");
    app.add_flag("--json", options.as_json, kJsonHelp);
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
