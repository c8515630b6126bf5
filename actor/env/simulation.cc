#include "actor/env/simulation.h"

#include <algorithm>
#include <cmath>

#include "actor/env/randomization.h"
#include "actor/physics/batched/batched_engine.h"
#include "actor/physics/mujoco/mujoco_engine.h"

namespace stride {

namespace {

std::unique_ptr<Engine> MakeEngine(std::shared_ptr<const RobotModel> robot, v1::Engine engine) {
  if (engine == v1::ENGINE_BATCHED) return MakeBatchedEngine(std::move(robot));
  return std::make_unique<MujocoEngine>(std::move(robot));
}

Lanes Lower(const Lanes& a, const Lanes& b) {
  return Lanes::Map([](float x, float y) { return y < x ? y : x; }, a, b);
}

}  // namespace

Simulation::Simulation(std::shared_ptr<const RobotModel> robot, v1::Engine engine,
                       const v1::Randomization& longest)
    : engine_(MakeEngine(std::move(robot), engine)),
      actuators_(engine_->robot(), longest.actuation_delay_ms().max() / 1000),
      sensors_(engine_->robot(), longest.sensor_delay_ms().max() / 1000) {}

void Simulation::Reset(LaneMask lanes, const v1::Randomization& ranges, const v1::Episode& episode,
                       const LaneRandom& random) {
  PhysicsBatch& batch = engine_->batch();
  const mjModel& model = *robot().nominal;
  used_ |= lanes;
  for (const int lane : EachLane(lanes)) {
    DrawPhysics(robot(), ranges, random.For(lane, Stream::kBody), lane, &batch.parameters);
    DrawStart(robot(), ranges, random.For(lane, Stream::kStart), lane, &batch.motion);
    actuators_.Reset(lane, ranges, random.For(lane, Stream::kMotors));
    sensors_.Reset(lane, ranges, random.For(lane, Stream::kSensors), batch.motion);
    for (Lanes& torque_nm : batch.loads.torques_nm) torque_nm[lane] = 0;
    Punch(lane, 0, {}, 0);
    double mass_kg = 0;
    for (int body = 1; body < robot().bodies_end(); ++body)
      mass_kg += model.body_mass[body] * batch.parameters.mass_factors[body][lane];
    weight_n_[lane] = -model.opt.gravity[2] * mass_kg;
  }
  engine_->Reset(lanes);
  Measure();
  for (const int lane : EachLane(lanes)) {
    const double up_m =
        episode.has_start_height_m()
            ? episode.start_height_m() +
                  GroundHeightM(lane, InLane(batch.motion.position_world_m, lane))
            : -std::min(heights_.clearances_m[0][lane], heights_.clearances_m[1][lane]);
    engine_->Displace(lane, up_m, {}, {});
  }
  Measure();
}

void Simulation::LayStairs(int lane, std::span<const Footstep> plan, int next) {
  LayTreads(plan, next, engine_->batch().parameters.treads[lane]);
}

LaneMask Simulation::Step(LaneMask lanes, std::span<const Lanes> targets_rad,
                          const Watcher& watcher) {
  actuators_.Command(targets_rad);
  LaneMask diverged = 0;
  for (int substep = 0; substep < robot().substeps; ++substep) {
    diverged |= PhysicsStep(lanes & ~diverged, substep, watcher || substep + 1 == robot().substeps);
    sensors_.Record(substep, physics().motion);
    if (watcher && diverged != lanes) watcher(*this);
  }
  return diverged;
}

bool Simulation::StepDrives(const DriveCommand& command) {
  actuators_.Command(0, command);
  return PhysicsStep(OnlyLane(0), 0, /*measure=*/true) == 0;
}

LaneMask Simulation::PhysicsStep(LaneMask lanes, int substep, bool measure) {
  Loads& loads = engine_->batch().loads;
  actuators_.Drive(substep, physics().motion, loads.torques_nm);
  const LaneMask diverged = engine_->Step(lanes, measure);
  for (int lane = 0; lane < kLanes; ++lane) {
    punch_steps_left_[lane] -= punch_steps_left_[lane] > 0;
    loads.forced_body[lane] = punch_steps_left_[lane] > 0 ? loads.forced_body[lane] : 0;
  }
  if (measure) Measure();
  return diverged;
}

void Simulation::Push(int lane, double vx_world_m_s, double vy_world_m_s) {
  const Vector3 now_m_s = InLane(physics().motion.velocity_world_m_s, lane);
  Kick(lane, {vx_world_m_s - now_m_s[0], vy_world_m_s - now_m_s[1], 0}, {});
}

void Simulation::Kick(int lane, const Vector3& velocity_world_m_s, const Vector3& spin_base_rad_s) {
  engine_->Displace(lane, 0, velocity_world_m_s, spin_base_rad_s);
}

void Simulation::Punch(int lane, int body, const Vector3& force_world_n, double duration_s) {
  // It lasts whole physics steps, with the impulse that was asked for.
  const double steps = duration_s / robot().timestep_s();
  punch_steps_left_[lane] = static_cast<int>(std::ceil(steps - 1e-6));
  Loads& loads = engine_->batch().loads;
  loads.forced_body[lane] = body;
  SetLane(loads.force_world_n, lane,
          Lerp({}, force_world_n, steps / std::max(1, punch_steps_left_[lane])));
  SetLane(loads.torque_world_nm, lane, Vector3{});
}

void Simulation::Support(int lane, int body, const Vector3& force_world_n,
                         const Vector3& torque_world_nm) {
  Punch(lane, body, force_world_n, robot().timestep_s());
  SetLane(engine_->batch().loads.torque_world_nm, lane, torque_world_nm);
}

double Simulation::GroundHeightM(int lane, const Vector3& position_world_m) const {
  const PhysicsParameters& parameters = physics().parameters;
  if (robot().ground.terrain_key)
    return parameters.TerrainOf(lane)
        .FacetAt(*robot().nominal, position_world_m[0], position_world_m[1])
        .height_m;
  double height_m = 0;
  for (const Tread& tread : parameters.treads[lane]) {
    if (tread.top_m[2] > height_m && tread.Covers(position_world_m)) height_m = tread.top_m[2];
  }
  return height_m;
}

Lanes Simulation::AboveGroundM(const Lanes3& from_base_m) const {
  const Lanes3& base_m = physics().motion.position_world_m;
  Lanes height_m = base_m[2] + from_base_m[2];
  if (!robot().ground.terrain_key && robot().ground.treads == 0) return height_m;
  for (const int lane : EachLane(used_))
    height_m[lane] -= GroundHeightM(lane, Plus(InLane(base_m, lane), InLane(from_base_m, lane)));
  return height_m;
}

void Simulation::Measure() {
  const Motion& motion = physics().motion;
  const Measurements& measured = physics().measured;
  const std::vector<SoleSphere>& spheres = robot().sole_spheres;
  for (int foot = 0; foot < 2; ++foot) {
    const double share =
        1.0 / static_cast<double>(std::ranges::count(spheres, foot, &SoleSphere::foot));
    Lanes3 sole_m;
    heights_.clearances_m[foot] = Lanes::All(INFINITY);
    for (int probe = Probe::kFirstSphere; const SoleSphere& sphere : spheres) {
      Lanes3 bottom_m = measured.probes_m[probe++];
      if (sphere.foot != foot) continue;
      bottom_m[2] = bottom_m[2] + -sphere.radius_m;
      heights_.clearances_m[foot] = Lower(heights_.clearances_m[foot], AboveGroundM(bottom_m));
      for (int axis = 0; axis < 3; ++axis) sole_m[axis] = sole_m[axis] + bottom_m[axis] * share;
    }
    for (int axis = 0; axis < 3; ++axis)
      soles_world_m_[foot][axis] = motion.position_world_m[axis] + sole_m[axis];
    exact_.soles_base_m[foot] = Unrotated(motion.world_from_base, sole_m);
    heights_.feet_m[foot] = AboveGroundM(measured.probes_m[Probe::kFoot + foot]);
  }
  heights_.base_m =
      robot().ground.treads > 0
          ? motion.position_world_m[2] - Lower(soles_world_m_[0][2], soles_world_m_[1][2])
          : AboveGroundM({});
  exact_.world_from_base = motion.world_from_base;
  exact_.position_world_m = motion.position_world_m;
  exact_.angular_velocity_base_rad_s = motion.spin_base_rad_s;
  exact_.linear_velocity_base_m_s = Unrotated(motion.world_from_base, motion.velocity_world_m_s);
  exact_.com_base_m = Unrotated(motion.world_from_base, measured.com_m);
  std::copy_n(motion.joints_rad.begin(), robot().driven, exact_.joint_positions_rad.begin());
  std::copy_n(motion.joints_rad_s.begin(), robot().driven, exact_.joint_velocities_rad_s.begin());
}

BodyState Simulation::StateOf(int lane) const {
  const auto& [parameters, motion, loads, measured] = physics();
  BodyState state;
  SensorFrame& exact = state.exact;
  exact.world_from_base = InLane(motion.world_from_base, lane);
  exact.angular_velocity_base_rad_s = InLane(motion.spin_base_rad_s, lane);
  exact.linear_velocity_base_m_s = InLane(exact_.linear_velocity_base_m_s, lane);
  exact.position_world_m = state.position_world_m = InLane(motion.position_world_m, lane);
  exact.body_points = {
      InLane(exact_.com_base_m, lane),
      {InLane(exact_.soles_base_m[0], lane), InLane(exact_.soles_base_m[1], lane)}};
  for (size_t j = 0; j < robot().joints.size(); ++j) {
    exact.joint_positions_rad[j] = motion.joints_rad[j][lane];
    exact.joint_velocities_rad_s[j] = motion.joints_rad_s[j][lane];
    state.torques_nm[j] = loads.torques_nm[j][lane];
  }
  state.yaw_rad = exact.world_from_base.YawRad();
  state.velocity_yaw_m_s = Yawed(InLane(motion.velocity_world_m_s, lane), -state.yaw_rad);
  state.yaw_rate_world_rad_s =
      exact.world_from_base.BodyToWorld(exact.angular_velocity_base_rad_s)[2];
  state.work_j = actuators_.work_j()[lane];
  for (int f = 0; f < 2; ++f) {
    state.feet[f] = {InLane(soles_world_m_[f], lane),
                     InLane(measured.foot_velocities_world_m_s[f], lane),
                     InLane(measured.foot_forces_world_n[f], lane), heights_.clearances_m[f][lane],
                     measured.foot_slips_w[f][lane]};
  }
  state.touches = measured.touches[lane];
  return state;
}

LaneMask Simulation::Fallen(LaneMask lanes, const v1::Episode& rules) const {
  const double least_upright =
      rules.fall_tilt_deg() < 180 ? std::cos(rules.fall_tilt_deg() * kTwoPi / 360) : -2;
  const double least_height_m = rules.fall_height_fraction() * robot().rest_height_m;
  LaneMask fallen = 0;
  for (const int lane : EachLane(lanes)) {
    const Touches& touches = physics().measured.touches[lane];
    if ((rules.fall_on_trunk_contact() && touches.trunk_on_ground) ||
        (rules.fall_on_body_contact() && touches.body_on_ground) ||
        (rules.fall_on_self_collision() && touches.self_collision) ||
        -InLane(exact_.world_from_base, lane).Down()[2] < least_upright ||
        heights_.base_m[lane] < least_height_m)
      fallen |= OnlyLane(lane);
  }
  return fallen;
}

void Simulation::Transfer(LaneArchive& archive) {
  used_ |= OnlyLane(archive.lane());
  engine_->Transfer(archive);
  actuators_.Transfer(archive);
  sensors_.Transfer(archive);
  Loads& loads = engine_->batch().loads;
  int& body = loads.forced_body[archive.lane()];
  archive.Value(body, punch_steps_left_[archive.lane()]);
  archive.Rows(loads.force_world_n, weight_n_);
  archive.Require(body >= 0 && body < robot().bodies_end());
  body = std::clamp(body, 0, robot().bodies_end() - 1);
}

}  // namespace stride
