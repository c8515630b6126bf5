#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "common/policy/recorded_step.h"
#include "common/policy/trained_ranges.h"
#include "common/task/yaml_reader.h"
#include "services/evaluation/policy_json.h"
#include "services/platform/resolve_names.h"
#include "services/python/binding.h"
#include "services/python/trajectories.h"

namespace stride {

namespace {

using Numbers = std::vector<double>;

struct LoadedPolicy {
  explicit LoadedPolicy(const std::string& name) : policy(ValueOrRaise(FindPolicy(name))) {}

  std::shared_ptr<const Policy> policy;
};

// A test as Python asks for it. Each condition is KEY=VALUE.
struct TestRequest {
  TestRequest(const std::vector<std::string>& conditions, uint64_t seed, int episodes,
              double length_s, bool trials, bool batched, const std::string& model_file)
      : model{model_file} {
    Diagnostics diagnostics;
    for (const std::string& condition : conditions)
      MergeSetting(condition, &options.conditions, &diagnostics);
    if (episodes < 1 || episodes > 100000) diagnostics.Add("episodes", "must be 1 to 100000");
    if (!(length_s >= 3 && length_s <= 3600)) diagnostics.Add("seconds", "must be 3 to 3600");
    if (batched && !model_file.empty())
      diagnostics.Add("batched", "a maker's model runs only on MuJoCo");
    RaiseIfError(diagnostics.ToStatus());
    options = {.conditions = options.conditions,
               .seed = seed,
               .episodes = episodes,
               .length_s = length_s,
               .trials = trials,
               .recovery = false,
               .batched = batched};
  }

  ModelChoice model;
  AssessOptions options;
};

OutArray<float> Infer(const LoadedPolicy& self, const InArray<float, 2>& observations) {
  const ControlPath& path = self.policy->path();
  const size_t rows = observations.shape(0), inputs = path.input_size(), joints = path.joints();
  if (observations.shape(1) != inputs)
    RaiseIfError(Invalid("this policy takes ", inputs, " numbers for each robot, but was given ",
                         observations.shape(1)));
  auto actions = NewArray<float>({rows, joints});
  const nb::gil_scoped_release unlocked;
  // In pieces that stay in the cache.
  constexpr size_t kRowsAtOnce = 64;
  Network::Scratch scratch;
  for (size_t first = 0; first < rows; first += kRowsAtOnce) {
    const std::span piece(observations.data() + first * inputs,
                          std::min(kRowsAtOnce, rows - first) * inputs);
    std::ranges::copy(self.policy->network().Run(piece, &scratch), actions.data() + first * joints);
  }
  return actions;
}

std::string Evaluate(const LoadedPolicy& self, const TestRequest& test) {
  return Dump(
      ValueOrRaise(Assess(ValueOrRaise(Subject::Of(*self.policy, test.model)), test.options)));
}

nb::list Trajectories(const LoadedPolicy& self, const TestRequest& test) {
  std::vector<Trajectory> recorded;
  {
    const nb::gil_scoped_release unlocked;
    recorded = ValueOrRaise(
        RecordTrajectories(ValueOrRaise(Subject::Of(*self.policy, test.model)), test.options));
  }
  nb::list episodes;
  for (Trajectory& trajectory : recorded) {
    nb::dict arrays;
    for (const auto& [name, quantity] : std::exchange(trajectory.quantities, {})) {
      const auto array = NewArray<float>({quantity.values.size() / quantity.width, quantity.width});
      std::ranges::copy(quantity.values, array.data());
      arrays[name.c_str()] = array;
    }
    episodes.append(nb::make_tuple(arrays, trajectory.measures));
  }
  return episodes;
}

// One robot's control path, with no safety rule but the trained range of commands.
struct Runner {
  explicit Runner(const LoadedPolicy& loaded) : policy(loaded.policy), runner(policy->Runner()) {}

  Numbers Step(const Numbers& orientation, const Numbers& spin, const Numbers& angles,
               const Numbers& speeds, const Numbers& command, const Numbers& velocity) {
    const ControlPath& path = policy->path();
    v1::RecordedStep step;
    Assign(step.mutable_orientation_wxyz(), orientation);
    Assign(step.mutable_angular_velocity_rad_s(), spin);
    Assign(step.mutable_joint_positions_rad(), angles);
    Assign(step.mutable_joint_velocities_rad_s(), speeds);
    Assign(step.mutable_linear_velocity_m_s(), velocity);
    const auto sensors = RecordedSensors(step, path.joints());
    if (!sensors.ok() || command.size() != 3)
      RaiseIfError(
          Invalid("expected 4 numbers of orientation, 3 of each velocity and of the command, and ",
                  path.joints(), " of each joint value"));
    if (const std::string_view part = sensors->ImpossiblePart(path.joints()); !part.empty())
      RaiseIfError(Invalid(part, ": no working sensor gives this"));
    if (const std::string_view part = path.MissingEstimate(*sensors); !part.empty())
      RaiseIfError(Invalid("this policy needs ", part));
    if (!AllSane(command)) RaiseIfError(Invalid("the command is not finite"));
    const JointValues& targets_rad = runner.Step(
        *sensors,
        HoldToTrained({command[0], command[1], command[2]}, policy->description().trained()));
    return {targets_rad.begin(), targets_rad.begin() + path.joints()};
  }

  std::shared_ptr<const Policy> policy;
  PolicyRunner runner;
};

}  // namespace

void BindPolicy(nb::module_& module) {
  nb::class_<TestRequest>(module, "Test")
      .def(nb::init<const std::vector<std::string>&, uint64_t, int, double, bool, bool,
                    const std::string&>());
  nb::class_<LoadedPolicy>(module, "Policy")
      .def(nb::init<const std::string&>())
      .def("describe", [](const LoadedPolicy& self) { return Dump(PolicyJson(*self.policy)); })
      .def("interface",
           [](const LoadedPolicy& self) { return Dump(ToJson(self.policy->interface())); })
      .def("infer", Infer)
      .def("evaluate", Evaluate, nb::call_guard<nb::gil_scoped_release>())
      .def("trajectories", Trajectories);
  nb::class_<Runner>(module, "Runner")
      .def(nb::init<const LoadedPolicy&>())
      .def("reset", [](Runner& self) { self.runner.Reset(); })
      .def("step", &Runner::Step);
}

}  // namespace stride
