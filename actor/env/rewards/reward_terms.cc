#include "actor/env/rewards/reward_terms.h"

namespace stride {

namespace {

constexpr std::pair<std::string_view, std::string_view> kHelpers[] = {
    {"length(x)", "sqrt(sum(x^2))"},
    {"tracking_error(v, factor)", "velocity_error(v) + factor * v.z^2"},
    {"at_rest(most_command, most_speed)",
     "norm(command) <= most_command and norm(base_lin_vel.xy) <= most_speed"},
    {"outward",
     "max(0, if(right_joints, -1, 1) * axis_sign * joint_angle) * (hip_roll + 0.5 * ankle_roll)"},
    {"outward_roll", "list(sum(outward[not right_joints]), sum(outward[right_joints]))"},
    {"flex",
     "abs(gait_phase.x) * (abs(gait_phase.x) >= 0.1) * if(gait_phase.x < 0, left_joints, "
     "right_joints) * flex_share"},
    {"flex_error(depth)", "length(joint_pos - depth * flex)"},
    {"near(miss)", "exp(-100 * clamp(miss, 0, 0.5))"},
    {"apart(pair)", "norm((pair[left] - pair[right]).xy)"},
    {"spacing(pair, low, high)", "(near(low - apart(pair)) + near(apart(pair) - high)) / 2"},
    // 1 in stance and -1 in swing, taking `blend` of the swing to change.
    {"stance_sign(blend)",
     "1 - 2 * smoothstep(if(clock_stance, 0, min(swing_share, 1 - swing_share)) / max(blend, "
     "1e-9))"},
    {"periodic(share, blend)", "mean(tan(pi / 4 * stance_sign(blend) * (2 * min(share, 1) - 1)))"},
    {"in_swing", "not (clock_stance or commanded_to_stand)"},
    {"footstep_miss", "min(norm(sole_pos - footstep_pos[0]))"},
};

using enum TermKind::Needs;

constexpr TermKind kTerms[] = {
    {"tracking_lin_vel",
     "kernel(tracking_error(if(in_yaw_frame, base_lin_vel_yaw, base_lin_vel), factor), std)",
     "std: 0.283 frame: FRAME_BODY factor: 0",
     "exp(-(planar velocity error² + factor × v_z²) / std²)"},
    {"tracking_ang_vel",
     "kernel((command.z - if(in_yaw_frame, base_ang_vel_world.z, base_ang_vel.z))^2 + factor * "
     "sum(base_ang_vel.xy^2), std)",
     "std: 0.283 frame: FRAME_BODY factor: 0",
     "exp(-(yaw-rate error² + factor × (w_x² + w_y²)) / std²); frame `yaw` is about the vertical"},
    {"tracking_mean_lin_vel", "kernel(velocity_error(mean_velocity), std)", "std: 0.1",
     "exp(-error² / std²) of the planar velocity averaged over about a gait cycle"},
    {"tracking_mean_ang_vel", "kernel((command.z - mean_velocity.z)^2, std)", "std: 0.1",
     "the same for the yaw rate"},
    {"lin_vel_z", "base_lin_vel.z^2", "", "v_z²"},
    {"ang_vel_xy", "sum(base_ang_vel.xy^2)", "", "w_x² + w_y²"},
    {"orientation", "sum(projected_gravity.xy^2)", "", "g_x² + g_y²"},
    {"upright", "upright", "", "clamp(-g_z, 0, 0.7) / 0.7"},
    {"base_height", "(base_height - if(target > 0, target, rest_height))^2", "target: 0",
     "(height - target)²; 0 means the rest pose's height"},
    {"collision", "penalized_contacts", "", "number of the robot's `penalized_links` in contact"},
    {"alive", "1", "", "1"},
    {"termination", "fell", "", "1 on a fall; added after the clip at zero"},
    {"dof_acc", "sum((joint_vel - previous_joint_vel)[roles]^2) / dt^2", "roles: []",
     "Σ (change of dq over the control step / dt)²"},
    {"dof_vel", "sum(joint_vel[roles]^2)", "roles: []", "Σ dq²"},
    {"dof_pos_limits",
     "sum(excess(joint_angle, factor * joint_min, factor * joint_max)[roles]^power)",
     "factor: 0.9 power: 2 roles: []", "Σ (excess beyond factor × each limit)^power"},
    {"target_limits", "sum(excess(joint_target, joint_min, joint_max)[roles])", "roles: []",
     "Σ excess of the targets beyond the limits"},
    {"hip_pos", "sum(joint_angle[roles]^2)", "roles: [JOINT_ROLE_HIP_ROLL, JOINT_ROLE_HIP_YAW]",
     "Σ q²"},
    {"ankle_pos", "sum(joint_pos[roles]^2)",
     "roles: [JOINT_ROLE_ANKLE_PITCH, JOINT_ROLE_ANKLE_ROLL]", "Σ (q - q0)²"},
    {"joint_deviation", "sum(abs(joint_pos[roles]))", "roles: []", "Σ abs(q - q0)"},
    {"stand_still", "(norm(command) < threshold) * sum(abs(joint_pos[roles]))",
     "threshold: 1e-5 roles: []",
     "Σ abs(q - q0) while the whole command's norm is under threshold"},
    {"joint_pos_penalty",
     "length(joint_pos[roles]) * if(at_rest(threshold, speed_threshold), factor, 1)",
     "factor: 5 threshold: 0.1 speed_threshold: 0.5 roles: []",
     "‖q - q0‖, times factor while command and speed are within their thresholds"},
    {"action_rate", "sum((actions - previous_actions)[roles]^2)", "roles: []",
     "Σ (a - previous a)²"},
    {"torques", "sum(joint_torque[roles]^2)", "roles: []", "Σ torque²"},
    {"joint_power", "sum(abs(joint_torque * joint_vel)[roles])", "roles: []", "Σ abs(torque × dq)"},
    {"roll_outward", "sum(outward_roll^2 + 0.08 * outward_roll^4)", "",
     "Σ over legs of o² + 0.08 o⁴, with o = outward hip roll + 0.5 × outward ankle roll"},
    {"joint_mirror",
     "sum((joint_angle - if(mirror_signs, mirror_sign, 1) * mirror_angle)[roles and "
     "left_joints]^2)",
     "mirror_signs: false roles: []", "Σ (q_left - q_right)²"},
    {"joint_pos", "exp(-2 * flex_error(target)) - 0.2 * min(flex_error(target), 0.5)",
     "target: 0.17",
     "exp(-2e) - 0.2 min(e, 0.5), with e the distance from a pose that flexes the swinging leg's "
     "hip, knee and ankle by (1, 2, 1) × target × abs(sin) of the clock"},
    {"feet_air_time", "sum((landed_after > 0) * (landed_after - target))", "target: 0.38",
     "Σ (air time - target) at touchdown"},
    {"feet_swing_height", "sum((not foot_loaded) * (foot_frame_height - target)^2)", "target: 0.1",
     "Σ (height of the foot's frame - target)² over unloaded feet"},
    {"feet_arc", "mean(kernel((feet_height - target * sin(pi * max(swing_share, 0)))^2, std))",
     "target: 0.06 std: 0.03",
     "mean exp(-error² / std²) of each sole's height against a sine arc as high as target"},
    {"swing_height",
     "max(0, 1 - 0.7 * sum(abs(max(feet_height, 0) / target - in_swing * sin(pi * swing_share))))",
     "target: 0.06",
     "1 - 0.7 × Σ abs(error) / target of each sole's height against a sine arc as high as target, "
     "or against the ground at zero command; at least 0"},
    {"swing_load",
     "max(0, 1 - sum(if(in_swing, min(foot_force.z / (0.7 * weight), 1), not feet_contact)))", "",
     "1, less the swinging foot's load as a share of 70% of the weight, and less 1 for a foot that "
     "should be down and is not; at least 0"},
    {"contact", "sum(if(feet_contact == clock_stance, 1, -1))", "",
     "Σ over feet of 1 if contact equals the clock's stance, else -1"},
    {"feet_planted", "sum(feet_contact)", "", "number of feet in contact"},
    {"contact_no_vel", "sum(foot_loaded * dot(foot_vel, foot_vel))", "",
     "Σ foot speed² over loaded feet"},
    {"foot_slip", "sum((foot_force.z > threshold) * sqrt(norm(foot_vel.xy)))", "threshold: 5",
     "Σ √(planar foot speed) over feet with a vertical force above threshold"},
    {"feet_lateral_deviation", "sum(wrap(foot_yaw - base_yaw)^2)", "", "Σ (foot yaw - base yaw)²"},
    {"gait",
     "(not at_rest(threshold, speed_threshold)) * exp(-sum(min((air_time - "
     "list(contact_time[right], contact_time[left]))^2, target^2)) / std)",
     "std: 0.1 target: 0.2 threshold: 0.1 speed_threshold: 0.5",
     "exp(-Σ min((a foot's air time - the other's contact time)², target²) / std); 0 while command "
     "and speed are within their thresholds"},
    {"feet_distance", "spacing(foot_pos, low, high)", "bounds {min: 0.2 max: 0.5}",
     "mean of exp(-100 × shortfall) and exp(-100 × excess) of the planar distance"},
    {"knee_distance", "spacing(knee_pos, low, high)", "bounds {min: 0.2 max: 0.25}",
     "the same for the knees"},
    {"feet_crossing", "max(0, target - to_yaw(foot_pos[left] - foot_pos[right]).y)", "target: 0.15",
     "shortfall of the feet's sideways distance from target"},
    {"single_stance",
     "(sum(contact_time > 0) == 1 and max(air_time) <= threshold) * min(min(air_time + "
     "contact_time), target)",
     "target: 0.4 threshold: 0.7",
     "while just one foot is down, the least of its contact time, the other's air time and target; "
     "0 once that air time passes threshold"},
    {"periodic_force", "periodic(norm(foot_force) / (weight / 2), factor)", "factor: 0.1",
     "mean over feet of tan(π/4 × I × F). F maps 0 to half the weight onto ±1; I is 1 in stance "
     "and -1 in swing, and takes factor of the swing to change"},
    {"periodic_speed", "-periodic(norm(foot_vel) / max(speed_threshold, 1e-9), factor)",
     "factor: 0.1 speed_threshold: 0.2",
     "mean over feet of tan(-π/4 × I × S); S maps 0 to speed_threshold onto ±1"},
    {"swing_foot", "exp(-if(moving_foot, sole_error[right], sole_error[left]) / std)", "std: 0.1",
     "exp(-d / std), with d from the moving sole to its arc between footsteps", kFootsteps},
    {"stance_foot", "exp(-if(moving_foot, sole_error[left], sole_error[right]) / std)", "std: 0.1",
     "the same from the other sole to its footstep", kFootsteps},
    {"feet_heading", "sum(wrap(foot_yaw - heading_target)^2)", "",
     "Σ (foot yaw - its footsteps' heading)²", kFootsteps},
    {"step_hit", "(footstep_miss < threshold) * exp(-footstep_miss / std)",
     "std: 0.25 threshold: 0.2",
     "exp(-d / std) while the nearer sole's distance d from the next footstep is under threshold",
     kFootsteps},
    {"step_progress", "exp(-norm((base_pos - footstep_pos[0]).xy) / std)", "std: 2",
     "exp(-the base's planar distance from the next footstep / std)", kFootsteps},
    {"root_heading",
     "exp(-factor * (1 - (base_quat.w * cos(footstep_heading[0] / 2) + base_quat.z * "
     "sin(footstep_heading[0] / 2))^2))",
     "factor: 10", "exp(-factor × (1 - ⟨the base's quaternion, the next footstep's⟩²))",
     kFootsteps},
    {"mimic_com", "exp(-length(com_error) / std)", "std: 1",
     "exp(-‖error‖ / std) of the centre of mass against the reference gait", kReference},
    {"mimic_feet", "exp(-length(feet_error) / std)", "std: 1", "the same for the soles",
     kReference},
    {"mimic_joint_pos", "exp(-length(joint_pos_error) / std)", "std: 1", "the same for q",
     kReference},
    {"mimic_joint_vel", "exp(-length(joint_vel_error) / std)", "std: 1", "the same for dq",
     kReference},
};

}  // namespace

std::span<const TermKind> TermKinds() { return kTerms; }

void DefineTermHelpers(ExpressionCompiler* compiler) {
  for (const auto& [head, text] : kHelpers) compiler->Define(head, text);
}

}  // namespace stride
