// Finds the overlaps of a group's robots. Bounds and the common shapes are vector code; the few
// pairs that remain go to MuJoCo's own colliders, a lane at a time.
#if defined(STRIDE_ACTOR_PHYSICS_BATCHED_COLLISION_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDE_ACTOR_PHYSICS_BATCHED_COLLISION_INL_H_
#undef STRIDE_ACTOR_PHYSICS_BATCHED_COLLISION_INL_H_
#else
#define STRIDE_ACTOR_PHYSICS_BATCHED_COLLISION_INL_H_
#endif

#include "actor/physics/batched/ground-inl.h"
#include "actor/physics/batched/narrow_phase.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

class Collider {
 public:
  Collider(const RobotModel& robot, const LinkTree& model, const PhysicsBatch& batch)
      : robot_(robot),
        model_(model),
        batch_(batch),
        narrow_(robot),
        bounds_(model.shapes.size()),
        boxes_(kLanes / kWidth * robot.ground.treads) {}

  void Collide(const LaneGroup& group, Mask lanes, ContactSet* contacts) {
    group_ = &group;
    lanes_ = lanes;
    contacts_ = contacts;
    const PhysicsParameters& parameters = batch_.parameters;
    const Real time =
        Max(Load(parameters.ground_time_constant_s, group.first), 2 * model_.timestep_s) *
        model_.ground.far;
    const Real ratio = Load(parameters.ground_damping_ratio, group.first);
    const Surface surface{model_.ground, Load(parameters.ground_friction, group.first),
                          1 / (time * time * ratio * ratio), 2 / time};
    FindBounds();
    CollideWithGround(surface);
    if (robot_.ground.treads > 0) CollideWithTreads(surface);
    CollideWithSelf();
  }

 private:
  struct Bounds {
    Vec3 centre;
    // From the centre to three faces of its box. Only the last of a capsule's is set.
    Vec3 arms[3];
    Real bottom;
    // In the base's axes, in which limbs keep apart whichever way the robot faces.
    Vec3 low, high;
  };

  // How far a shape reaches from its centre along three axes. `project` gives a vector in those.
  HWY_INLINE Vec3 Reach(size_t index, const auto& project) const {
    const TreeShape& shape = model_.shapes[index];
    Vec3 reach{shape.radius_m, shape.radius_m, shape.radius_m};
    for (int arm = FirstArm(shape); arm < 3; ++arm) {
      const Vec3 along = project(bounds_[index].arms[arm]);
      reach += Vec3{Abs(along[0]), Abs(along[1]), Abs(along[2])};
    }
    return reach;
  }
  static int FirstArm(const TreeShape& shape) {
    return shape.type == mjGEOM_SPHERE ? 3 : shape.type == mjGEOM_CAPSULE ? 2 : 0;
  }

  void FindBounds() {
    const Pose& base = group_->links[0].pose;
    for (size_t i = 0; i < bounds_.size(); ++i) {
      const TreeShape& shape = model_.shapes[i];
      const Pose& pose = group_->links[shape.link].pose;
      Bounds& bounds = bounds_[i];
      bounds.centre = pose.Place(Broadcast(shape.placement.origin_m));
      for (int arm = FirstArm(shape); arm < 3; ++arm)
        bounds.arms[arm] = pose.Turn(Broadcast(shape.placement.axes[arm])) * shape.half_size_m[arm];
      bounds.bottom = bounds.centre[2] - Reach(i, [](const Vec3& v) STRIDE_INLINE { return v; })[2];
      if (!shape.in_pair) continue;
      const Vec3 centre = base.TurnBack(bounds.centre),
                 reach = Reach(i, [&](const Vec3& v) STRIDE_INLINE { return base.TurnBack(v); });
      bounds.low = centre - reach;
      bounds.high = centre + reach;
    }
  }

  void CollideWithGround(const Surface& surface) {
    const Ground ground(robot_, model_, batch_, group_->first);
    for (size_t i = 0; i < bounds_.size(); ++i) {
      const TreeShape& shape = model_.shapes[i];
      const Bounds& bounds = bounds_[i];
      const auto& [x, y, z] = shape.half_size_m;
      const Mask near =
          lanes_ & (bounds.bottom <
                    ground.Ceiling(bounds.centre, x + y + z + shape.radius_m) + Leeway(shape));
      if (!shape.hits_ground || !Any(near)) continue;
      for (const int lane : EachLane(shape.points.empty() ? BitsOf(near) : 0))
        AskMujoco(lane, shape,
                  narrow_.PlaceGround(batch_.parameters.TerrainOf(group_->first + lane)), surface);
      for (const ShapePoint& point : shape.points) {
        const Vec3 centre = group_->links[shape.link].pose.Place(Broadcast(point.centre_link_m));
        // Only a box's lower corners count.
        Mask touching = shape.type == mjGEOM_BOX ? near & (centre[2] <= bounds.centre[2]) : near;
        if (!Any(touching)) continue;
        Overlap overlap = ground.Meet(centre, point.radius_m);
        touching &= overlap.depth > 0;
        if (!Any(touching)) continue;
        if (shape.type == mjGEOM_CAPSULE) overlap.tangent = bounds.arms[2] * (1 / z);
        contacts_->Add(shape.body, 0, touching, overlap, surface,
                       shape.is_sole && robot_.ground.treads == 0);
      }
    }
  }

  // A round shape meets the plane of a steep facet before it gets down to the facet's height.
  float Leeway(const TreeShape& shape) const {
    return robot_.ground.terrain_key ? 4 * shape.radius_m : 0;
  }

  void CollideWithTreads(const Surface& surface) {
    const int first = group_->first, treads = robot_.ground.treads;
    const std::span boxes = std::span(boxes_).subspan(first / kWidth * treads, treads);
    for (int lane = 0; lane < kWidth; ++lane) {
      const std::vector<Tread>& wanted = batch_.parameters.treads[first + lane];
      if (laid_[first + lane] == wanted) continue;
      for (int t = 0; t < treads; ++t) boxes[t].Set(lane, wanted[t]);
      laid_[first + lane] = wanted;
    }
    const Vec3 base = Load(batch_.motion.position_world_m, first);
    for (int t = 0; t < treads; ++t) {
      const TreadBox& box = boxes[t];
      const Vec3 centre = box.centre - base;
      const Real top = centre[2] + box.half_size[2];
      for (size_t i = 0; i < bounds_.size(); ++i) {
        const TreeShape& shape = model_.shapes[i];
        Mask near = lanes_ & (bounds_[i].bottom < top);
        if (!shape.hits_ground || !Any(near)) continue;
        const Vec3 local = box.In(bounds_[i].centre - centre);
        const Vec3 reach =
            box.half_size + Reach(i, [&](const Vec3& v) STRIDE_INLINE { return box.In(v); });
        for (int axis = 0; axis < 3; ++axis) near &= Abs(local[axis]) < reach[axis];
        if (!Any(near)) continue;
        if (shape.type == mjGEOM_SPHERE) {
          const Overlap overlap = box.Meet(bounds_[i].centre, local, shape.radius_m);
          near &= overlap.depth > 0;
          if (Any(near)) contacts_->Add(shape.body, robot_.bodies_end(), near, overlap, surface);
          continue;
        }
        for (const int lane : EachLane(BitsOf(near)))
          AskMujoco(lane, shape, narrow_.PlaceTread(laid_[first + lane][t]), surface);
      }
    }
  }

  void CollideWithSelf() {
    for (const ShapePair& pair : model_.pairs) {
      const Bounds &a = bounds_[pair.first], &b = bounds_[pair.second];
      Real gap = -INFINITY;
      for (int axis = 0; axis < 3; ++axis)
        gap = Max(gap, Max(a.low[axis] - b.high[axis], b.low[axis] - a.high[axis]));
      for (const int lane : EachLane(BitsOf(lanes_ & (gap < 0)))) {
        const TreeShape& other = model_.shapes[pair.first];
        PlaceShape(lane, other);
        AskMujoco(lane, model_.shapes[pair.second], other.geom,
                  {pair.softness, pair.friction, pair.softness.stiffness_per_s2,
                   pair.softness.damping_per_s});
      }
    }
  }

  Vector3 BaseM(int lane) const {
    return InLane(batch_.motion.position_world_m, group_->first + lane);
  }

  void PlaceShape(int lane, const TreeShape& shape) {
    const Pose pose = group_->links[shape.link].pose.Place(shape.placement);
    Placement placement;
    for (int i = 0; i < 3; ++i) {
      placement.origin_m[i] = Get(pose.origin[i], lane);
      for (int axis = 0; axis < 3; ++axis) placement.axes[axis][i] = Get(pose.axes[axis][i], lane);
    }
    narrow_.Place(shape.geom, BaseM(lane), placement);
  }

  // The other geom must be placed.
  void AskMujoco(int lane, const TreeShape& shape, int other_geom, const Surface& surface) {
    PlaceShape(lane, shape);
    for (const mjPreContact& found : narrow_.Collide(shape.geom, other_geom)) {
      if (!(found.dist < 0)) continue;
      const Overlap overlap{Wide(Minus(VectorAt(found.pos), BaseM(lane))),
                            Wide(VectorAt(found.normal)), Wide(VectorAt(found.tangent)),
                            static_cast<float>(-found.dist)};
      contacts_->Add(shape.body, robot_.nominal->geom_bodyid[other_geom], MaskOf(OnlyLane(lane)),
                     overlap, surface);
    }
  }

  static HWY_INLINE Vec3 Wide(const Vector3& v) {
    return Generate<3>([&](int i) STRIDE_INLINE { return Real(static_cast<float>(v[i])); });
  }

  const RobotModel& robot_;
  const LinkTree& model_;
  const PhysicsBatch& batch_;
  NarrowPhase narrow_;
  std::vector<Bounds> bounds_;
  // [group][tread], and the treads that they were last set from.
  std::vector<TreadBox> boxes_;
  std::array<std::vector<Tread>, kLanes> laid_;
  // Of the call in progress.
  const LaneGroup* group_ = nullptr;
  Mask lanes_;
  ContactSet* contacts_ = nullptr;
};

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // STRIDE_ACTOR_PHYSICS_BATCHED_COLLISION_INL_H_
