#include "actor/evaluation/gait_sketch.h"

#include "absl/strings/str_format.h"
#include "actor/evaluation/walk_test.h"
#include "actor/model/kinematics.h"

namespace stride {

namespace {

// A robot at rest is given the motion of a gait: `stepping` is 1 if it lifts its feet, and `travel`
// if it also moves as commanded. Each line replaces a signal, and may use those before it.
constexpr std::pair<const char*, std::string_view> kSketch[] = {
    {"base_lin_vel", "travel * command"},
    {"base_lin_vel_world", "base_lin_vel"},
    {"base_ang_vel", "vec(0, 0, 0)"},
    {"mean_velocity", "base_lin_vel"},
    {"swing_time", "(1 - stance_fraction) * period"},
    {"air_time", "stepping * max(swing_share, 0) * swing_time"},
    {"contact_time", "if(stepping, (air_time == 0) * leg_phase * period, list(10, 10))"},
    {"landed_after", "(air_time == 0 and contact_time < dt) * swing_time"},
    {"load", "(air_time == 0) / sum(air_time == 0)"},
    {"foot_force", "vec(0, 0, load * weight)"},
    {"foot_slip_power", "list(0, 0)"},
    {"foot_vel", "(air_time > 0) * base_lin_vel * period / swing_time"},
    {"feet_height", "0.06 * lift(leg_phase)"},
    {"foot_frame_height", "foot_frame_height + feet_height"},
    {"joint_angle", "rest_pose + pose(0)"},
    {"joint_vel", "(pose(0) - pose(1)) / dt"},
    {"previous_joint_vel", "(pose(1) - pose(2)) / dt"},
    {"actions", "pose(0) / action_scale"},
    {"previous_actions", "pose(1) / action_scale"},
    {"older_actions", "pose(2) / action_scale"},
    {"joint_torque",
     "standing_torque * if(legs, 2 * by_leg(load), 1) + inertia * (joint_vel - previous_joint_vel) "
     "/ dt"},
    {"step_work", "sum(abs(joint_torque * joint_vel)) * dt"},
};

constexpr std::pair<std::string_view, std::string_view> kSketchFunctions[] = {
    {"by_leg(pair)", "left_joints * pair[left] + right_joints * pair[right]"},
    {"lift(p)",
     "stepping * sin(pi * max(p - floor(p) - stance_fraction, 0) / (1 - stance_fraction))"},
    // The leg is furthest ahead as it lands, and its foot stays level.
    {"reach(p)", "travel * command.x * period / (4 * rest_height) * cos(2 * pi * p)"},
    {"pose_at(p)",
     "0.2 * flex_share * by_leg(lift(p)^2) + axis_sign * (ankle_pitch - hip_pitch) * "
     "by_leg(reach(p))"},
    // That of so many steps ago, from the rest pose.
    {"pose(ago)", "pose_at(leg_phase - ago * dt / period)"},
};

// For each second.
struct Earnings {
  double total = 0;
  std::vector<double> terms;
};

Earnings Earn(const v1::Task& task, const Environment& resting, const RobotModel& robot,
              double period_s, bool stepping, bool travel) {
  const Kinematics kinematics(robot);
  const JointValues standing_nm = kinematics.StandingTorquesNm();
  std::vector<double> inertias_kg_m2;
  for (const JointSpec& joint : robot.driven_joints())
    inertias_kg_m2.push_back(1 / robot.nominal->dof_invweight0[joint.dof_index]);
  Lanes phase;
  ExpressionCompiler signals = resting.Signals();
  signals.Bind("phase", phase);
  signals.Bind("period", period_s);
  signals.Bind("stepping", stepping);
  signals.Bind("travel", travel);
  signals.Bind("standing_torque", signals.Constants(std::span(standing_nm).first(robot.driven)));
  signals.Bind("inertia", signals.Constants(inertias_kg_m2));
  for (const auto& [head, text] : kSketchFunctions) signals.Define(head, text);
  for (const auto& [name, text] : kSketch) signals.Bind(name, signals.Builtin(text));
  Reward reward(task.reward(), &signals);
  Earnings earnings{0, std::vector<double>(reward.terms().size())};
  const int steps = ControlSteps(task, period_s);
  const double share = task.control().rate_hz() / steps;
  for (int step = 0; step < steps; ++step) {
    phase = Lanes::All((step + 0.5) / steps);
    reward.Evaluate();
    earnings.total += share * reward.total()[0];
    for (int i = 0; double& term : earnings.terms) term += share * reward.terms()[i++][0];
  }
  return earnings;
}

}  // namespace

Finding ReviewIncentive(const std::shared_ptr<const CompiledTask>& compiled,
                        const std::optional<v1::Levels>& levels) {
  const v1::Task task = levels ? TaskAt(compiled->bundle.task(), *levels) : compiled->bundle.task();
  const v1::Range& forward = task.commands().vx_m_s();
  const Command command{std::midpoint(std::max(0.0, forward.min()), forward.max()), 0, 0};
  Environment resting(compiled, compiled->test_robot, v1::ENGINE_MUJOCO, TestRules(task, {}));
  resting.Prescribe(0, command);
  resting.Reset(OnlyLane(0));
  const auto earn = [&](bool stepping, bool travel) {
    return Earn(task, resting, *compiled->test_robot, compiled->path.PeriodS(command), stepping,
                travel);
  };
  const Earnings walk = earn(true, true), march = earn(true, false), stand = earn(false, false);
  const Earnings& rival = march.total > stand.total ? march : stand;
  const bool passed = walk.total > rival.total + 0.02 * std::abs(rival.total);
  std::string answer = absl::StrFormat(
      "at %.2f m/s a sketched walk earns %.2f a second, marching on the spot %.2f, and standing "
      "%.2f",
      command.vx_m_s, walk.total, march.total, stand.total);
  std::vector<double> losses;
  std::ranges::transform(rival.terms, walk.terms, std::back_inserter(losses), std::minus());
  if (const auto worst = std::ranges::max_element(losses);
      !passed && worst != losses.end() && *worst > 0)
    absl::StrAppendFormat(&answer, "; %s costs the walk most, %.2f",
                          compiled->shape.reward_names(worst - losses.begin()), *worst);
  return {"does walking out-earn marching and standing still?", passed, answer};
}

}  // namespace stride
