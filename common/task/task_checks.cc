#include "common/task/task_checks.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/policy/sensor_frame.h"
#include "common/task/curriculum_checks.h"
#include "common/task/task.h"

namespace stride {
namespace {

void CheckJoints(const v1::Robot& robot, Diagnostics* diagnostics) {
  if (robot.joints_size() + robot.frozen_joints_size() > kMaxJoints) {
    diagnostics->Add("robot.joints", "more than ", kMaxJoints, " joints, frozen ones included");
  }
  std::set<std::string> seen;
  for (int j = 0; j < robot.joints_size(); ++j) {
    if (const std::string& name = robot.joints(j).name(); !seen.insert(name).second)
      diagnostics->Add(Child("robot.joints", j), Quoted(name), " is repeated");
  }
  for (int j = 0; j < robot.frozen_joints_size(); ++j) {
    if (const std::string& name = robot.frozen_joints(j).name(); !seen.insert(name).second) {
      diagnostics->Add(Child("robot.frozen_joints", j), Quoted(name), " is repeated");
    }
  }
}

void CheckTraining(const v1::Task& task, Diagnostics* diagnostics) {
  const double substeps = task.physics().rate_hz() / task.control().rate_hz();
  if (substeps < 0.5 || std::abs(substeps - std::round(substeps)) > 1e-9) {
    diagnostics->Add("physics.rate_hz", "must be a whole multiple of control.rate_hz, which is ",
                     task.control().rate_hz());
  }
  const int64_t batch = BatchSteps(task);
  if (batch > kMaxBatchSteps) {
    diagnostics->Add("rollout.environments", "a batch of ", batch, " steps is over the limit of ",
                     kMaxBatchSteps);
  }
  if (task.ppo().minibatches() > batch) {
    diagnostics->Add("ppo.minibatches", "must be at most the batch's ", batch, " steps");
  }
  const v1::Adaptation& adaptation = task.ppo().adaptation();
  if (adaptation.min_rate() > adaptation.max_rate()) {
    diagnostics->Add("ppo.adaptation.min_rate", "must be at most max_rate, ",
                     adaptation.max_rate());
  }
  if (task.networks().max_std() < task.networks().start_std()) {
    diagnostics->Add("networks.max_std", "must be at least start_std, ",
                     task.networks().start_std());
  }
  if (task.reference().has_file() && task.reference().has_compass_slope_rad()) {
    diagnostics->Add("reference",
                     "give one of file and compass_slope_rad, and set the other to null");
  }
  if (task.networks().min_std() > task.networks().start_std()) {
    diagnostics->Add("networks.min_std", "must be at most start_std, ",
                     task.networks().start_std());
  }
  for (const auto& [key, widths] : {std::pair{"networks.actor", &task.networks().actor()},
                                    {"networks.critic", &task.networks().critic()}}) {
    if (widths->size() > 8) diagnostics->Add(key, "may have at most 8 layers");
    if (task.ppo().mirror() == v1::MIRROR_TIED &&
        std::ranges::any_of(*widths, [](int width) { return width % 2 != 0; })) {
      diagnostics->Add(key, "widths must be even when ppo.mirror is tied");
    }
  }
}

void CheckFootsteps(const v1::Task& task, Diagnostics* diagnostics) {
  if (!HasFootsteps(task)) return;
  const v1::Footsteps& footsteps = task.commands().footsteps();
  const std::string key = "commands.footsteps";
  for (const auto& [mode, chance] : footsteps.modes()) {
    if (chance < 0 || chance > 1e6)
      diagnostics->Add(Child(key + ".modes", mode), "a chance is 0 to 1e6");
  }
  if (ModesOf(footsteps).empty()) diagnostics->Add(key + ".modes", "one must be above 0");
  if (footsteps.forward_m().max() < 0.02 || !footsteps.has_width_m() || !footsteps.has_tread_m()) {
    diagnostics->Add(key, "needs width_m, tread_m, and a forward_m that reaches 0.02");
  }
  if (task.gait().stance_fraction() < 0.5)
    diagnostics->Add("gait.stance_fraction", "footsteps need at least 0.5");
  const double plan_s = PlanDurationS(task, footsteps.steps());
  if (footsteps.advance() == v1::ADVANCE_BY_CLOCK && task.episode().length_s() < plan_s) {
    diagnostics->Add("episode.length_s", "a plan takes ", plan_s,
                     " s, so the robot would never learn to stop");
  }
  if (IsRough(task.randomization().terrain())) {
    diagnostics->Add("randomization.terrain", "footsteps bring their own ground");
  }
  if (task.commands().has_vx_m_s() || task.commands().has_vy_m_s() ||
      task.commands().has_yaw_rate_rad_s()) {
    diagnostics->Add("commands", "footsteps replace velocity commands; set those ranges to null");
  }
}

}  // namespace

void CheckTask(const v1::TaskBundle& bundle, Diagnostics* diagnostics) {
  CheckJoints(bundle.robot(), diagnostics);
  CheckTraining(bundle.task(), diagnostics);
  CheckFootsteps(bundle.task(), diagnostics);
  CheckCurricula(bundle.task(), diagnostics);
}

}  // namespace stride
