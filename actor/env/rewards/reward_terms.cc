#include "actor/env/rewards/reward_terms.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stride {

namespace {

using Step = const StepSignals&;
using Term = const v1::RewardTerm&;

double Kernel(double squared_error, double std) { return std::exp(-squared_error / Square(std)); }
double Angle(Step s, int j) { return s.truth->exact.joint_positions_rad[j]; }
double Offset(Step s, int j) { return Angle(s, j) - s.joints[j].rest_rad; }
double Speed(Step s, int j) { return s.truth->exact.joint_velocities_rad_s[j]; }
const Vector3& Spin(Step s) { return s.truth->exact.angular_velocity_base_rad_s; }
double Excess(double value, double min, double max) {
  return std::max(0.0, min - value) + std::max(0.0, value - max);
}
double CommandNorm(Step s) {
  return std::sqrt(Square(s.command.PlanarSpeed()) + Square(s.command.yaw_rate_rad_s));
}
bool AtRest(Step s, Term t) {
  return CommandNorm(s) <= t.threshold() &&
         PlanarNorm(s.truth->velocity_base_m_s) <= t.speed_threshold();
}

// Over the joints with the term's roles, or all if it names none.
double SumJoints(Step s, Term t, const auto& value) {
  double sum = 0;
  for (int j = 0; std::cmp_less(j, s.joints.size()); ++j) {
    if (t.roles().empty() || std::ranges::count(t.roles(), s.joints[j].role) > 0) sum += value(j);
  }
  return sum;
}

double SumFeet(Step s, const auto& value) {
  return value(s.truth->feet[0], 0) + value(s.truth->feet[1], 1);
}

// The base.

double PlanarError(Step s, const Vector3& velocity) {
  return Square(s.command.vx_m_s - velocity[0]) + Square(s.command.vy_m_s - velocity[1]);
}
double TrackingLinVel(Step s, Term t) {
  const Vector3& velocity =
      t.frame() == v1::FRAME_YAW ? s.truth->velocity_yaw_m_s : s.truth->velocity_base_m_s;
  return Kernel(PlanarError(s, velocity) + t.factor() * Square(velocity[2]), t.std());
}
double TrackingAngVel(Step s, Term t) {
  const double rate = t.frame() == v1::FRAME_YAW ? s.truth->yaw_rate_world_rad_s : Spin(s)[2];
  return Kernel(Square(s.command.yaw_rate_rad_s - rate) + t.factor() * Square(PlanarNorm(Spin(s))),
                t.std());
}
double TrackingMeanLinVel(Step s, Term t) {
  return Kernel(PlanarError(s, {s.mean_velocity.vx_m_s, s.mean_velocity.vy_m_s, 0}), t.std());
}
double TrackingMeanAngVel(Step s, Term t) {
  return Kernel(Square(s.command.yaw_rate_rad_s - s.mean_velocity.yaw_rate_rad_s), t.std());
}
double LinVelZ(Step s, Term) { return Square(s.truth->velocity_base_m_s[2]); }
double AngVelXy(Step s, Term) { return Square(Spin(s)[0]) + Square(Spin(s)[1]); }
double Orientation(Step s, Term) { return Square(PlanarNorm(s.truth->down_base)); }
double Upright(Step s, Term) { return Uprightness(s); }
double BaseHeight(Step s, Term t) {
  return Square(s.truth->height_m - (t.target() > 0 ? t.target() : s.rest_height_m));
}
double Collision(Step s, Term) { return s.truth->penalized_links_in_contact; }
double Alive(Step, Term) { return 1; }
double Termination(Step s, Term) { return s.fell; }

// The joints.

double DofAcc(Step s, Term t) {
  return SumJoints(
      s, t, [&](int j) { return Square((Speed(s, j) - s.previous_velocities_rad_s[j]) / s.dt_s); });
}
double DofVel(Step s, Term t) {
  return SumJoints(s, t, [&](int j) { return Square(Speed(s, j)); });
}
double DofPosLimits(Step s, Term t) {
  return SumJoints(s, t, [&](int j) {
    const double excess =
        Excess(Angle(s, j), t.factor() * s.joints[j].min_rad, t.factor() * s.joints[j].max_rad);
    return excess > 0 ? std::pow(excess, t.power()) : 0;
  });
}
double TargetLimits(Step s, Term t) {
  return SumJoints(s, t, [&](int j) {
    return Excess(s.targets_rad[j], s.joints[j].min_rad, s.joints[j].max_rad);
  });
}
double HipPos(Step s, Term t) {
  return SumJoints(s, t, [&](int j) { return Square(Angle(s, j)); });
}
double SquaredOffsets(Step s, Term t) {
  return SumJoints(s, t, [&](int j) { return Square(Offset(s, j)); });
}
double JointDeviation(Step s, Term t) {
  return SumJoints(s, t, [&](int j) { return std::abs(Offset(s, j)); });
}
double StandStill(Step s, Term t) {
  return CommandNorm(s) < t.threshold() ? JointDeviation(s, t) : 0;
}
double JointPosPenalty(Step s, Term t) {
  return std::sqrt(SquaredOffsets(s, t)) * (AtRest(s, t) ? t.factor() : 1);
}
double ActionRate(Step s, Term t) {
  return SumJoints(s, t, [&](int j) { return Square(s.action[j] - s.previous_action[j]); });
}
double Torques(Step s, Term t) {
  return SumJoints(s, t, [&](int j) { return Square(s.truth->torques_nm[j]); });
}
double JointPower(Step s, Term t) {
  return SumJoints(s, t, [&](int j) { return std::abs(s.truth->torques_nm[j] * Speed(s, j)); });
}
double RollOutward(Step s, Term) {
  std::array<double, 2> outward_rad{};
  for (int j = 0; const JointSpec& joint : s.joints) {
    const bool right = joint.side == v1::SIDE_RIGHT;
    const double angle_rad = std::max(0.0, (right ? -1 : 1) * joint.axis_sign * Angle(s, j++));
    if (joint.role == v1::JOINT_ROLE_HIP_ROLL) outward_rad[right] += angle_rad;
    if (joint.role == v1::JOINT_ROLE_ANKLE_ROLL) outward_rad[right] += 0.5 * angle_rad;
  }
  return SumFeet(s, [&](const FootBodyState&, int f) {
    return Square(outward_rad[f]) + 0.08 * Square(Square(outward_rad[f]));
  });
}
double JointMirror(Step s, Term t) {
  return SumJoints(s, t, [&](int j) {
    const JointSpec& joint = s.joints[j];
    const double other_rad = (t.mirror_signs() ? joint.mirror_sign : 1) * Angle(s, joint.mirror);
    return joint.side == v1::SIDE_LEFT ? Square(Angle(s, j) - other_rad) : 0;
  });
}
double JointPosReference(Step s, Term t) {
  const double sine = std::sin(kTwoPi * s.phase);
  const v1::Side swinging = sine < 0 ? v1::SIDE_LEFT : v1::SIDE_RIGHT;
  const double flex_rad = std::abs(sine) < 0.1 ? 0 : t.target() * std::abs(sine);
  const double error_rad = std::sqrt(SumJoints(s, t, [&](int j) {
    const JointSpec& joint = s.joints[j];
    return Square(Offset(s, j) - (joint.side == swinging ? joint.FlexShare() * flex_rad : 0));
  }));
  return std::exp(-2 * error_rad) - 0.2 * std::min(error_rad, 0.5);
}

// The feet.

double FeetAirTime(Step s, Term t) {
  return SumFeet(s, [&](const FootBodyState&, int f) {
    return s.feet[f].landed_after_s > 0 ? s.feet[f].landed_after_s - t.target() : 0;
  });
}
double FeetSwingHeight(Step s, Term t) {
  return SumFeet(s, [&](const FootBodyState& foot, int) {
    return foot.Loaded() ? 0 : Square(foot.height_m - t.target());
  });
}
double FeetArc(Step s, Term t) {
  return SumFeet(s, [&](const FootBodyState& foot, int f) {
    const double swing = (s.LegPhase(f) - s.stance_fraction) / (1 - s.stance_fraction);
    const double wanted_m = swing > 0 ? t.target() * std::sin(std::numbers::pi * swing) : 0;
    return Kernel(Square(foot.clearance_m - wanted_m), t.std()) / 2;
  });
}
double Contact(Step s, Term) {
  return SumFeet(s, [&](const FootBodyState& foot, int f) {
    return foot.InContact() == s.ClockSaysStance(f) ? 1.0 : -1.0;
  });
}
double FeetPlanted(Step s, Term) {
  return SumFeet(s, [](const FootBodyState& foot, int) { return foot.InContact() ? 1.0 : 0.0; });
}
double ContactNoVel(Step s, Term) {
  return SumFeet(s, [](const FootBodyState& foot, int) {
    const Vector3& v = foot.velocity_world_m_s;
    return foot.Loaded() ? Square(v[0]) + Square(v[1]) + Square(v[2]) : 0;
  });
}
double FootSlip(Step s, Term t) {
  return SumFeet(s, [&](const FootBodyState& foot, int) {
    return foot.force_world_n[2] > t.threshold() ? std::sqrt(PlanarNorm(foot.velocity_world_m_s))
                                                 : 0;
  });
}
double FeetLateralDeviation(Step s, Term) {
  return SumFeet(s, [&](const FootBodyState& foot, int) {
    return Square(WrapAngle(foot.yaw_rad - s.truth->yaw_rad));
  });
}
double Gait(Step s, Term t) {
  if (AtRest(s, t)) return 0;
  const auto capped = [&](double error_s) { return std::min(Square(error_s), Square(t.target())); };
  const auto& [left, right] = s.feet;
  return std::exp(-(capped(left.air_s - right.contact_s) + capped(left.contact_s - right.air_s)) /
                  t.std());
}
double Spacing(double distance_m, Term t) {
  const auto score = [](double miss_m) { return std::exp(-100 * std::clamp(miss_m, 0.0, 0.5)); };
  return (score(t.bounds().min() - distance_m) + score(distance_m - t.bounds().max())) / 2;
}
double FeetDistance(Step s, Term t) {
  const auto& [left, right] = s.truth->feet;
  return Spacing(PlanarDistance(left.position_world_m, right.position_world_m), t);
}
double KneeDistance(Step s, Term t) {
  return Spacing(PlanarDistance(s.truth->knees_world_m[0], s.truth->knees_world_m[1]), t);
}
double FeetCrossing(Step s, Term t) {
  const auto lateral_m = [&](int f) {
    return Yawed(s.truth->feet[f].position_world_m, -s.truth->yaw_rad)[1];
  };
  return std::max(0.0, t.target() - (lateral_m(0) - lateral_m(1)));
}

double SingleStance(Step s, Term t) {
  const auto& [left, right] = s.feet;
  if ((left.contact_s > 0) == (right.contact_s > 0)) return 0;
  // Or standing on one leg would earn the most.
  if (std::max(left.air_s, right.air_s) > t.threshold()) return 0;
  return std::min({left.air_s + left.contact_s, right.air_s + right.contact_s, t.target()});
}

// The mean over the feet of tan(π/4 × indicator × load), with the load from -1 to 1. The indicator
// is 1 in stance and -1 in swing, and takes `factor` of the swing to change.
double Periodic(Step s, Term t, const auto& share_of_cap) {
  return SumFeet(s, [&](const FootBodyState& foot, int f) {
    const double swing =
        s.ClockSaysStance(f) ? 0 : (s.LegPhase(f) - s.stance_fraction) / (1 - s.stance_fraction);
    const double indicator =
        1 - 2 * SmoothStep(std::min(swing, 1 - swing) / std::max(t.factor(), 1e-9));
    return std::tan(std::numbers::pi / 4 * indicator *
                    (2 * std::min(share_of_cap(foot), 1.0) - 1)) /
           2;
  });
}
double PeriodicForce(Step s, Term t) {
  return Periodic(
      s, t, [&](const FootBodyState& foot) { return Norm(foot.force_world_n) / (s.weight_n / 2); });
}
double PeriodicSpeed(Step s, Term t) {
  return -Periodic(s, t, [&](const FootBodyState& foot) {
    return Norm(foot.velocity_world_m_s) / std::max(t.speed_threshold(), 1e-9);
  });
}

// Footsteps.

double SwingFoot(Step s, Term t) { return std::exp(-SoleErrorM(s, s.plan->moving_foot) / t.std()); }
double StanceFoot(Step s, Term t) {
  return std::exp(-SoleErrorM(s, 1 - s.plan->moving_foot) / t.std());
}
double FeetHeading(Step s, Term) {
  return SumFeet(s, [&](const FootBodyState& foot, int f) {
    return Square(WrapAngle(foot.yaw_rad - s.plan->headings_rad[f]));
  });
}
double StepHit(Step s, Term t) {
  const double distance_m = DistanceToFeetM(s.plan->next.position_m, *s.truth);
  return distance_m < t.threshold() ? std::exp(-distance_m / t.std()) : 0;
}
double StepProgress(Step s, Term t) {
  return std::exp(-PlanarDistance(s.truth->position_world_m, s.plan->next.position_m) / t.std());
}
double RootHeading(Step s, Term t) {
  const Quaternion& q = s.truth->exact.world_from_base;
  const double half_rad = s.plan->next.heading_rad / 2;
  return std::exp(-t.factor() * (1 - Square(q.w * std::cos(half_rad) + q.z * std::sin(half_rad))));
}

// The reference gait.

double Likeness(std::span<const double> errors, Term t) {
  return std::exp(
      -std::sqrt(std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0)) / t.std());
}
double MimicCom(Step s, Term t) { return Likeness(s.from_reference.com_m, t); }
double MimicFeet(Step s, Term t) { return Likeness(s.from_reference.soles_m, t); }
double MimicJointPos(Step s, Term t) { return Likeness(s.from_reference.joints_rad, t); }
double MimicJointVel(Step s, Term t) { return Likeness(s.from_reference.joints_rad_s, t); }

using enum TermKind::Needs;

constexpr TermKind kTerms[] = {
    {"tracking_lin_vel", TrackingLinVel, "std: 0.283 frame: FRAME_BODY factor: 0",
     "exp(-(planar velocity error² + factor × v_z²) / std²)"},
    {"tracking_ang_vel", TrackingAngVel, "std: 0.283 frame: FRAME_BODY factor: 0",
     "exp(-(yaw-rate error² + factor × (w_x² + w_y²)) / std²); frame `yaw` is about the vertical"},
    {"tracking_mean_lin_vel", TrackingMeanLinVel, "std: 0.1",
     "exp(-error² / std²) of the planar velocity averaged over about a gait cycle"},
    {"tracking_mean_ang_vel", TrackingMeanAngVel, "std: 0.1", "the same for the yaw rate"},
    {"lin_vel_z", LinVelZ, "", "v_z²"},
    {"ang_vel_xy", AngVelXy, "", "w_x² + w_y²"},
    {"orientation", Orientation, "", "g_x² + g_y²"},
    {"upright", Upright, "", "clamp(-g_z, 0, 0.7) / 0.7"},
    {"base_height", BaseHeight, "target: 0", "(height - target)²; 0 means the rest pose's height"},
    {"collision", Collision, "", "number of the robot's `penalized_links` in contact"},
    {"alive", Alive, "", "1"},
    {"termination", Termination, "", "1 on a fall; added after the clip at zero"},
    {"dof_acc", DofAcc, "roles: []", "Σ (change of dq over the control step / dt)²"},
    {"dof_vel", DofVel, "roles: []", "Σ dq²"},
    {"dof_pos_limits", DofPosLimits, "factor: 0.9 power: 2 roles: []",
     "Σ (excess beyond factor × each limit)^power"},
    {"target_limits", TargetLimits, "roles: []", "Σ excess of the targets beyond the limits"},
    {"hip_pos", HipPos, "roles: [JOINT_ROLE_HIP_ROLL, JOINT_ROLE_HIP_YAW]", "Σ q²"},
    {"ankle_pos", SquaredOffsets, "roles: [JOINT_ROLE_ANKLE_PITCH, JOINT_ROLE_ANKLE_ROLL]",
     "Σ (q - q0)²"},
    {"joint_deviation", JointDeviation, "roles: []", "Σ abs(q - q0)"},
    {"stand_still", StandStill, "threshold: 1e-5 roles: []",
     "Σ abs(q - q0) while the whole command's norm is under threshold"},
    {"joint_pos_penalty", JointPosPenalty,
     "factor: 5 threshold: 0.1 speed_threshold: 0.5 roles: []",
     "‖q - q0‖, times factor while command and speed are within their thresholds"},
    {"action_rate", ActionRate, "roles: []", "Σ (a - previous a)²"},
    {"torques", Torques, "roles: []", "Σ torque²"},
    {"joint_power", JointPower, "roles: []", "Σ abs(torque × dq)"},
    {"roll_outward", RollOutward, "",
     "Σ over legs of o² + 0.08 o⁴, with o = outward hip roll + 0.5 × outward ankle roll"},
    {"joint_mirror", JointMirror, "mirror_signs: false roles: []", "Σ (q_left - q_right)²"},
    {"joint_pos", JointPosReference, "target: 0.17",
     "exp(-2e) - 0.2 min(e, 0.5), with e the distance from a pose that flexes the swinging leg's "
     "hip, knee and ankle by (1, 2, 1) × target × abs(sin) of the clock"},
    {"feet_air_time", FeetAirTime, "target: 0.38", "Σ (air time - target) at touchdown"},
    {"feet_swing_height", FeetSwingHeight, "target: 0.1",
     "Σ (height of the foot's frame - target)² over unloaded feet"},
    {"feet_arc", FeetArc, "target: 0.06 std: 0.03",
     "mean exp(-error² / std²) of each sole's height against a sine arc as high as target"},
    {"contact", Contact, "", "Σ over feet of 1 if contact equals the clock's stance, else -1"},
    {"feet_planted", FeetPlanted, "", "number of feet in contact"},
    {"contact_no_vel", ContactNoVel, "", "Σ foot speed² over loaded feet"},
    {"foot_slip", FootSlip, "threshold: 5",
     "Σ √(planar foot speed) over feet with a vertical force above threshold"},
    {"feet_lateral_deviation", FeetLateralDeviation, "", "Σ (foot yaw - base yaw)²"},
    {"gait", Gait, "std: 0.1 target: 0.2 threshold: 0.1 speed_threshold: 0.5",
     "exp(-Σ min((a foot's air time - the other's contact time)², target²) / std); 0 while command "
     "and speed are within their thresholds"},
    {"feet_distance", FeetDistance, "bounds {min: 0.2 max: 0.5}",
     "mean of exp(-100 × shortfall) and exp(-100 × excess) of the planar distance"},
    {"knee_distance", KneeDistance, "bounds {min: 0.2 max: 0.25}", "the same for the knees"},
    {"feet_crossing", FeetCrossing, "target: 0.15",
     "shortfall of the feet's sideways distance from target"},
    {"single_stance", SingleStance, "target: 0.4 threshold: 0.7",
     "while just one foot is down, the least of its contact time, the other's air time and target; "
     "0 once that air time passes threshold"},
    {"periodic_force", PeriodicForce, "factor: 0.1",
     "mean over feet of tan(π/4 × I × F). F maps 0 to half the weight onto ±1; I is 1 in stance "
     "and -1 in swing, and takes factor of the swing to change"},
    {"periodic_speed", PeriodicSpeed, "factor: 0.1 speed_threshold: 0.2",
     "mean over feet of tan(-π/4 × I × S); S maps 0 to speed_threshold onto ±1"},
    {"swing_foot", SwingFoot, "std: 0.1",
     "exp(-d / std), with d from the moving sole to its arc between footsteps", kFootsteps},
    {"stance_foot", StanceFoot, "std: 0.1", "the same from the other sole to its footstep",
     kFootsteps},
    {"feet_heading", FeetHeading, "", "Σ (foot yaw - its footsteps' heading)²", kFootsteps},
    {"step_hit", StepHit, "std: 0.25 threshold: 0.2",
     "exp(-d / std) while the nearer sole's distance d from the next footstep is under threshold",
     kFootsteps},
    {"step_progress", StepProgress, "std: 2",
     "exp(-the base's planar distance from the next footstep / std)", kFootsteps},
    {"root_heading", RootHeading, "factor: 10",
     "exp(-factor × (1 - ⟨the base's quaternion, the next footstep's⟩²))", kFootsteps},
    {"mimic_com", MimicCom, "std: 1",
     "exp(-‖error‖ / std) of the centre of mass against the reference gait", kReference},
    {"mimic_feet", MimicFeet, "std: 1", "the same for the soles", kReference},
    {"mimic_joint_pos", MimicJointPos, "std: 1", "the same for q", kReference},
    {"mimic_joint_vel", MimicJointVel, "std: 1", "the same for dq", kReference},
};

}  // namespace

std::span<const TermKind> TermKinds() { return kTerms; }

double Uprightness(const StepSignals& step) {
  return std::clamp(-step.truth->down_base[2], 0.0, 0.7) / 0.7;
}

double VelocityKernel(const StepSignals& step, double std_m_s) {
  return Kernel(PlanarError(step, step.truth->velocity_base_m_s), std_m_s);
}

double SoleErrorM(const StepSignals& step, int foot) {
  return Distance(step.truth->feet[foot].sole_world_m, step.plan->soles_m[foot]);
}

double TrackingScore(const StepSignals& step) {
  if (!step.plan) return VelocityKernel(step, 0.283);
  return Kernel(Square(SoleErrorM(step, 0)) + Square(SoleErrorM(step, 1)), 0.1);
}

}  // namespace stride
