#include "actor/physics/batched/batched_engine.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "actor/physics/batched/link_tree.h"
#include "actor/physics/batched/narrow_phase.h"
#include "common/clock.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "actor/physics/batched/batched_engine.cc"
#include "hwy/foreach_target.h"
// What follows is compiled once for each instruction set.
#include "actor/physics/batched/collision-inl.h"
#include "actor/physics/batched/solver-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

namespace {

// Flushes what is far below any meaningful size, and so also the sign of a zero, which could
// otherwise tell how many contacts the other lanes had.
HWY_INLINE Real Tidy(Real value) { return value + 1e-20F - 1e-20F; }

class BatchedEngine final : public Engine {
 public:
  explicit BatchedEngine(std::shared_ptr<const RobotModel> robot)
      : Engine(std::move(robot)),
        model_(*robot_),
        tree_(model_),
        contacts_(*robot_, model_),
        collider_(*robot_, model_, batch_),
        solver_(model_, &tree_, contacts_),
        warm_start_(5 + model_.links.size()) {
    for (int first = 0; first < kLanes; first += kWidth)
      groups_.push_back({first, std::vector<LaneGroup::Link>(model_.links.size()),
                         std::vector<Real>(model_.bodies.size()), true});
  }

  LaneMask Step(LaneMask lanes, bool measure) override {
    const ScopedTimer timer(&seconds_);
    LaneMask diverged = 0;
    for (LaneGroup& group : groups_) {
      if (const Mask own = MaskOf(lanes >> group.first); Any(own))
        diverged |= BitsOf(StepGroup(own, measure, &group)) << group.first;
    }
    return diverged;
  }

  void Transfer(LaneArchive& archive) override {
    Engine::Transfer(archive);
    archive.Rows(warm_start_);
    groups_[archive.lane() / kWidth].stale |= archive.loading();
  }

 private:
  void Restart(LaneMask lanes) override {
    for (const int lane : EachLane(lanes)) {
      for (Lanes& acceleration : warm_start_) acceleration[lane] = 0;
    }
    for (LaneGroup& group : groups_) {
      if (!Any(MaskOf(lanes >> group.first))) continue;
      tree_.Prepare(batch_, &group);
      MeasurePlaces(group);
    }
  }

  // Returns the lanes that diverged.
  Mask StepGroup(Mask lanes, bool measure, LaneGroup* group) {
    if (group->stale) tree_.Prepare(batch_, group);
    tree_.FindBiases(*group, batch_.motion);
    ApplyForces(*group);
    const std::span touches =
        std::span(batch_.measured.touches).subspan(group->first, measure ? kWidth : 0);
    std::ranges::fill(touches, Touches());
    contacts_.Clear(measure ? touches.data() : nullptr);
    collider_.Collide(*group, lanes, &contacts_);
    contacts_.Finish(*group, tree_);
    DescribeJoints(*group);
    solver_.Solve(lanes);
    KeepWarmStart(*group);
    if (model_.has_damping) DampImplicitly();
    const Vec3 feet_before[2] = {ProbeAt(*group, Probe::kFoot), ProbeAt(*group, Probe::kFoot + 1)};
    const Mask diverged = Integrate(*group, lanes);
    tree_.PlaceLinks(&batch_.motion, group);
    if (measure) {
      MeasurePlaces(*group);
      MeasureFeet(*group, feet_before);
    }
    return diverged;
  }

  void ApplyForces(const LaneGroup& group) {
    for (int lane = 0; lane < kWidth; ++lane) {
      const int id = batch_.loads.forced_body[group.first + lane];
      if (id == 0) continue;
      const TreeBody& body = model_.bodies[id];
      const Spatial wrench =
          Wrench(group.links[body.link].pose.Place(Broadcast(body.placement.origin_m)),
                 Load(batch_.loads.force_world_n, group.first)) +
          Join(Load(batch_.loads.torque_world_nm, group.first), Zero<3>());
      tree_.biases[body.link] += Select(MaskOf(OnlyLane(lane)), wrench, Zero<6>());
    }
  }

  void DescribeJoints(const LaneGroup& group) {
    const auto& [parameters, motion, loads, measured] = batch_;
    const int first = group.first;
    for (int i = 0; i < 6; ++i) solver_.base_acceleration[i] = Load(warm_start_[i], first);
    for (size_t i = 1; i < model_.links.size(); ++i) {
      const TreeLink& link = model_.links[i];
      Solver::Joint& joint = solver_.joints[i];
      const Real angle = Load(motion.joints_rad[link.joint], first),
                 speed = Load(motion.joints_rad_s[link.joint], first);
      const Real weight = 1 / group.links[i].inverse_weight;
      tree_.links[i].acceleration = Load(warm_start_[5 + i], first);
      joint.torque = Load(loads.torques_nm[link.joint], first) - link.damping_nm_s * speed -
                     link.spring_nm * (angle - link.spring_rest_rad);
      joint.rotor = Load(parameters.rotor_inertias_kg_m2[link.joint], first);
      joint.friction = Load(parameters.joint_frictions_nm[link.joint], first);
      joint.friction_weight = weight * (link.friction.near / (1 - link.friction.near));
      joint.friction_reference = -link.friction.damping_per_s * speed;
      const Real depth = Max(link.min_rad - angle, angle - link.max_rad);
      joint.at_limit = Any(depth > 0);
      if (!joint.at_limit) continue;
      const Real impedance = Impedance(link.limit, depth);
      joint.limit_sign = Select(angle < link.min_rad, 1, -1);
      joint.limit_weight = Where(depth > 0, weight * impedance / (1 - impedance));
      joint.limit_reference =
          Where(depth > 0, link.limit.stiffness_per_s2 * impedance * depth -
                               link.limit.damping_per_s * joint.limit_sign * speed);
    }
  }

  void KeepWarmStart(const LaneGroup& group) {
    for (size_t i = 0; i < warm_start_.size(); ++i)
      Store(Tidy(i < 6 ? solver_.base_acceleration[i] : tree_.links[i - 5].acceleration),
            warm_start_[i], group.first);
  }

  // MuJoCo's Euler step takes joint damping B at the new speed: (M + h B) a' = M a.
  void DampImplicitly() {
    const auto added = [&](size_t i) STRIDE_INLINE {
      return model_.timestep_s * model_.links[i].damping_nm_s;
    };
    for (size_t i = 1; i < model_.links.size(); ++i)
      tree_.links[i].diagonal = solver_.joints[i].rotor + added(i);
    tree_.MarkAllChanged();
    tree_.Factor({});
    tree_.ClearForces();
    tree_.Solve<Tree::Result::kAdd>(
        [&](size_t i) STRIDE_INLINE { return -added(i) * tree_.links[i].acceleration; });
    solver_.base_acceleration += tree_.work[0];
  }

  // Speeds first, and then positions with the new speeds. Returns the lanes that diverged, which
  // like the idle ones keep their last position.
  Mask Integrate(const LaneGroup& group, Mask lanes) {
    Motion& motion = batch_.motion;
    const int first = group.first;
    const float h = model_.timestep_s;
    Mask sane = lanes;
    const auto accelerate = [&](Lanes& row, Real acceleration) STRIDE_INLINE {
      const Real speed = Tidy(Load(row, first) + Where(lanes, h * acceleration));
      sane &= Abs(speed) <= kAbsurdSpeed;
      Store(speed, row, first);
    };
    const auto move = [&](Lanes& position, const Lanes& speed) STRIDE_INLINE {
      Store(Load(position, first) + Where(sane, h * Load(speed, first)), position, first);
    };
    const Vec3 turning = group.links[0].pose.TurnBack(Angular(solver_.base_acceleration));
    for (int axis = 0; axis < 3; ++axis) {
      accelerate(motion.velocity_world_m_s[axis], solver_.base_acceleration[3 + axis]);
      accelerate(motion.spin_base_rad_s[axis], turning[axis]);
    }
    for (size_t i = 1; i < model_.links.size(); ++i)
      accelerate(motion.joints_rad_s[model_.links[i].joint], tree_.links[i].acceleration);
    for (int axis = 0; axis < 3; ++axis)
      move(motion.position_world_m[axis], motion.velocity_world_m_s[axis]);
    for (size_t j = 0; j < motion.joints_rad.size(); ++j)
      move(motion.joints_rad[j], motion.joints_rad_s[j]);
    Turn(Load(motion.spin_base_rad_s, first) * (h / 2), sane, first);
    return lanes & !sane;
  }

  // Turns the base by twice this rotation vector, which is in its own frame.
  void Turn(const Vec3& half_turn, Mask lanes, int first) {
    Lanes4& rows = batch_.motion.world_from_base;
    const Real angle = Max(Sqrt(Dot(half_turn, half_turn)), 1e-12F), w = Load(rows[0], first);
    Real sine, cosine;
    hn::SinCos(Tag(), angle.raw, sine.raw, cosine.raw);
    const Vec3 turn = half_turn * (sine / angle),
               v{Load(rows[1], first), Load(rows[2], first), Load(rows[3], first)};
    const Real new_w = w * cosine - Dot(v, turn);
    const Vec3 new_v = v * cosine + turn * w + Cross(v, turn);
    const Real unit = 1 / Sqrt(new_w * new_w + Dot(new_v, new_v));
    for (int i = 0; i < 4; ++i)
      Store(Select(lanes, unit * (i == 0 ? new_w : new_v[i - 1]), Load(rows[i], first)), rows[i],
            first);
  }

  HWY_INLINE Vec3 ProbeAt(const LaneGroup& group, size_t index) const {
    const TreeProbe& probe = model_.probes[index];
    return group.links[probe.link].pose.Place(Broadcast(probe.position_link_m));
  }

  // Never inlined, so that a neighbour's reset rounds a lane's places as its own step did.
  HWY_NOINLINE void MeasurePlaces(const LaneGroup& group) {
    for (size_t i = 0; i < model_.probes.size(); ++i)
      Store(ProbeAt(group, i), batch_.measured.probes_m[i], group.first);
    Real mass = 0;
    Vec3 moment = Zero<3>();
    for (const LaneGroup::Link& link : group.links) {
      mass += link.mass;
      moment += link.pose.Place(link.com) * link.mass;
    }
    Store(moment * (1 / mass), batch_.measured.com_m, group.first);
  }

  void MeasureFeet(const LaneGroup& group, const Vec3 (&feet_before)[2]) {
    Measurements& measured = batch_.measured;
    for (int foot = 0; foot < 2; ++foot) {
      Vec3 force = Zero<3>();
      Real slip = 0;
      for (const Contact* contact : contacts_.with_ground()) {
        if (contact->foot != foot) continue;
        const Vec3 push = Zero<3>() - contact->Resist(contact->residual),
                   &velocity = contact->velocity;
        force += Linear(contact->WrenchOf(push));
        slip += push[0] * Sqrt(velocity[1] * velocity[1] + velocity[2] * velocity[2]) /
                contact->friction;
      }
      Store(force, measured.foot_forces_world_n[foot], group.first);
      Store(slip, measured.foot_slips_w[foot], group.first);
      Store(Load(batch_.motion.velocity_world_m_s, group.first) +
                (ProbeAt(group, Probe::kFoot + foot) - feet_before[foot]) * (1 / model_.timestep_s),
            measured.foot_velocities_world_m_s[foot], group.first);
    }
  }

  const LinkTree model_;
  Tree tree_;
  ContactSet contacts_;
  Collider collider_;
  Solver solver_;
  std::vector<LaneGroup> groups_;
  // The last step's accelerations: the base's six, and then each hinge's in the tree's order.
  std::vector<Lanes> warm_start_;
};

}  // namespace

std::unique_ptr<Engine> MakeBatchedEngine(std::shared_ptr<const RobotModel> robot) {
  return std::make_unique<BatchedEngine>(std::move(robot));
}

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stride {

HWY_EXPORT(MakeBatchedEngine);

std::unique_ptr<Engine> MakeBatchedEngine(std::shared_ptr<const RobotModel> robot) {
  return HWY_DYNAMIC_DISPATCH(MakeBatchedEngine)(std::move(robot));
}

}  // namespace stride
#endif  // HWY_ONCE
