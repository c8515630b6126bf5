#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "services/platform/json.h"
#include "services/platform/resolve_names.h"
#include "services/python/binding.h"
#include "services/python/vector_environment.h"

namespace stride {

namespace {

constexpr int kMostEnvironments = 65536, kMostThreads = 1024;

void Construct(VectorEnvironment* self, const std::string& task,
               const std::vector<std::string>& settings, std::optional<int> count, int threads) {
  const auto compiled = ValueOrRaise(CompileTask(task, settings));
  const int environments = count.value_or(compiled->bundle.task().rollout().environments());
  if (environments < 1 || environments > kMostEnvironments || threads < 1 || threads > kMostThreads)
    RaiseIfError(
        Invalid("num_envs must be 1 to ", kMostEnvironments, ", and threads 1 to ", kMostThreads));
  new (self) VectorEnvironment(compiled, environments, threads);
}

std::string Describe(const VectorEnvironment& self) {
  const CompiledTask& compiled = self.compiled();
  const v1::Task& task = compiled.bundle.task();
  Json json = ToJson(compiled.shape);
  json.update({{"count", self.count()},
               {"seed", task.seed()},
               {"episode_steps", ControlSteps(task, task.episode().length_s())},
               {"last_stages", Json::object()}});
  for (const auto& [name, curriculum] : task.curricula()) {
    if (curriculum.enabled()) json["last_stages"][name] = LastStage(curriculum);
  }
  return Dump(json);
}

std::pair<OutArray<float>, OutArray<float>> NewObservations(const VectorEnvironment& self) {
  const size_t count = self.count();
  return {NewArray<float>({count, static_cast<size_t>(self.compiled().path.input_size())}),
          NewArray<float>({count, static_cast<size_t>(self.critic_size())})};
}

nb::tuple Reset(VectorEnvironment& self, uint64_t seed,
                const std::optional<InArray<bool, 1>>& chosen) {
  if (chosen && std::cmp_not_equal(chosen->size(), self.count()))
    RaiseIfError(Invalid("reset_mask must have ", self.count(), " entries"));
  const auto [policy, critic] = NewObservations(self);
  {
    const nb::gil_scoped_release unlocked;
    self.Reset(seed, chosen ? chosen->data() : nullptr, {policy.data(), critic.data()});
  }
  return nb::make_tuple(policy, critic);
}

nb::tuple Step(VectorEnvironment& self, const InArray<float, 2>& actions) {
  const size_t count = self.count(), joints = self.compiled().path.joints(),
               term_count = self.compiled().shape.reward_names_size();
  if (actions.shape(0) != count || actions.shape(1) != joints)
    RaiseIfError(Invalid("the actions' shape must be (", count, ", ", joints, "), but is (",
                         actions.shape(0), ", ", actions.shape(1), ")"));
  const auto [policy, critic] = NewObservations(self);
  const auto rewards = NewArray<float>({count}), terms = NewArray<float>({count, term_count});
  const auto fell = NewArray<bool>({count}), timed_out = NewArray<bool>({count}),
             diverged = NewArray<bool>({count});
  {
    const nb::gil_scoped_release unlocked;
    self.Step(actions.data(), {{policy.data(), critic.data()},
                               rewards.data(),
                               terms.data(),
                               fell.data(),
                               timed_out.data(),
                               diverged.data()});
  }
  return nb::make_tuple(policy, critic, rewards, terms, fell, timed_out, diverged);
}

OutArray<float> RowsOf(std::span<float> values, size_t rows) {
  return {values.data(), {rows, values.size() / rows}};
}

}  // namespace

void BindEnvironment(nb::module_& module) {
  nb::class_<VectorEnvironment>(module, "Environments")
      .def("__init__", Construct, nb::arg("task"), nb::arg("settings"), nb::arg("count").none(),
           nb::arg("threads"))
      .def("describe", Describe)
      .def("reset", Reset, nb::arg("seed"), nb::arg("chosen").none())
      .def("step", Step)
      .def(
          "final_policy_rows",
          [](VectorEnvironment& self) { return RowsOf(self.final_policy_rows(), self.count()); },
          nb::rv_policy::reference_internal)
      .def(
          "final_critic_rows",
          [](VectorEnvironment& self) { return RowsOf(self.final_critic_rows(), self.count()); },
          nb::rv_policy::reference_internal)
      .def("stages", &VectorEnvironment::Stages)
      .def("set_stage", [](VectorEnvironment& self, const std::string& name, int stage) {
        RaiseIfError(self.SetStage(name, stage));
      });
}

}  // namespace stride
