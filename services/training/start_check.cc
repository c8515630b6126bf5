#include "services/training/start_check.h"

#include "absl/strings/str_join.h"
#include "common/task/task.h"

namespace stride {

namespace {

std::string Joined(const auto& items, const auto& text_of) {
  return absl::StrJoin(items, ", ", [&](std::string* out, const auto& item) {
    absl::StrAppend(out, std::invoke(text_of, item));
  });
}

}  // namespace

absl::Status CheckStart(const Policy& from, const CompiledTask& task) {
  std::vector<std::string> differences;
  const auto differ = [&](std::string_view key, const absl::AlphaNum& its,
                          const absl::AlphaNum& tasks) {
    if (its.Piece() != tasks.Piece())
      differences.push_back(absl::StrCat(key, ": the policy has ", its, ", and the task ", tasks));
    return its.Piece() != tasks.Piece();
  };
  const v1::PolicyInterface &its = from.interface(), &tasks = task.path.interface();
  differ("robot", its.robot(), tasks.robot());
  differ("control.rate_hz", 1 / its.control_dt_s(), 1 / tasks.control_dt_s());
  if (!differ("control.joints", Joined(its.joints(), &v1::PolicyJoint::name),
              Joined(tasks.joints(), &v1::PolicyJoint::name))) {
    const auto first_difference = [&](std::string_view key, const auto& value_of) {
      for (int j = 0; j < its.joints_size(); ++j) {
        if (differ(absl::StrCat(key, " of ", its.joints(j).name()), value_of(from.path(), j),
                   value_of(task.path, j)))
          return;
      }
    };
    first_difference("control.pose_rad", [](const ControlPath& path, int j) {
      return path.interface().joints(j).rest_rad();
    });
    first_difference("control.action_scale_rad",
                     [](const ControlPath& path, int j) { return path.ActionScaleRad(j); });
  }
  if (!differ("observation.actor", Joined(its.inputs(), &v1::PolicyInput::name),
              Joined(tasks.inputs(), &v1::PolicyInput::name))) {
    for (int i = 0; i < its.inputs_size() && its.joints_size() == tasks.joints_size(); ++i) {
      differ("observation.actor's expr of " + its.inputs(i).name(), its.inputs(i).expr(),
             tasks.inputs(i).expr());
      differ("observation.actor's scale of " + its.inputs(i).name(),
             absl::StrJoin(its.inputs(i).scales(), ", "),
             absl::StrJoin(tasks.inputs(i).scales(), ", "));
    }
  }
  differ("observation.history", its.history(), tasks.history());
  differ("gait.standing_clock", v1::StandingClock_Name(its.standing_clock()),
         v1::StandingClock_Name(tasks.standing_clock()));
  const v1::Network& network = from.description().network();
  const v1::Networks& networks = task.bundle.task().networks();
  const std::vector hidden(network.layers().pointer_begin(), network.layers().pointer_end() - 1);
  differ("networks.actor", Joined(hidden, &v1::Layer::biases_size),
         absl::StrJoin(networks.actor(), ", "));
  if (ActivationsOf(network) != ActivationsOf(networks))
    differences.emplace_back("networks.activation or networks.tanh_output is not the policy's");
  return differences.empty() ? absl::OkStatus()
                             : Invalid("--from: the policy does not fit the task.\n",
                                       absl::StrJoin(differences, "\n"));
}

}  // namespace stride
