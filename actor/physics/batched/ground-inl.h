// Spheres against the plane, rough ground and stairs, as MuJoCo collides them.
#if defined(STRIDE_ACTOR_PHYSICS_BATCHED_GROUND_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDE_ACTOR_PHYSICS_BATCHED_GROUND_INL_H_
#undef STRIDE_ACTOR_PHYSICS_BATCHED_GROUND_INL_H_
#else
#define STRIDE_ACTOR_PHYSICS_BATCHED_GROUND_INL_H_
#endif

#include "actor/physics/batched/contact_set-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

// The plane or the height field under each lane's robot. Places are from the base's origin.
class Ground {
 public:
  Ground(const RobotModel& robot, const LinkTree& model, const PhysicsBatch& batch, int first)
      : heights_(robot.ground.terrain_key ? robot.nominal->hfield_data : nullptr),
        base_(Load(batch.motion.position_world_m, first)),
        map_(Load(batch.parameters.terrain_map, first)),
        relief_(Load(batch.parameters.terrain_relief_m, first)) {
    if (heights_ == nullptr) return;
    const auto& [bumps, slopes, steps] = model.steepest_per_m;
    steepest_ = relief_ * Select(map_ == 0, bumps, Select(map_ == 1, slopes, steps));
    under_base_ = FacetAt(Zero<3>()).height;
  }

  // No ground is higher within `reach` of this point.
  HWY_INLINE Real Ceiling(const Vec3& point, float reach) const {
    if (heights_ == nullptr) return -base_[2];
    return Min(relief_, under_base_ + steepest_ * (Abs(point[0]) + Abs(point[1]) + reach)) -
           base_[2];
  }

  HWY_INLINE Overlap Meet(const Vec3& centre, float radius) const {
    const Facet facet = heights_ == nullptr ? Facet{0, {0, 0, 1}} : FacetAt(centre);
    const Real depth = radius - (base_[2] + centre[2] - facet.height) * facet.normal[2];
    return {centre + facet.normal * (0.5F * depth - radius), facet.normal, Zero<3>(), depth};
  }

 private:
  struct Facet {
    Real height;
    Vec3 normal;
  };

  // As Terrain::FacetAt.
  Facet FacetAt(const Vec3& point) const {
    Real within[2], index = map_ * (kTerrainPoints * kTerrainPoints);
    for (int axis = 0; axis < 2; ++axis) {
      const Real cells = (base_[axis] + point[axis]) * (1 / kTerrainCellM), cell = Floor(cells);
      const Real shifted = cell + kTerrainCells / 2.0F;
      const Real wrapped =
          shifted - kTerrainCells * Floor((shifted + 0.5F) * (1.0F / kTerrainCells));
      within[axis] = cells - cell;
      // A lane that has diverged must still read within the map.
      index += Where((0 <= wrapped) & (wrapped < kTerrainCells), wrapped) *
               (axis == 0 ? 1 : kTerrainPoints);
    }
    const Mask below = within[0] > within[1];
    const Real near = HeightAt(index), far = HeightAt(index + (kTerrainPoints + 1)),
               side = HeightAt(index + Select(below, 1, kTerrainPoints));
    const Real rise_x = Select(below, side - near, far - side),
               rise_y = Select(below, far - side, side - near);
    const Vec3 normal{-rise_x, -rise_y, kTerrainCellM};
    return {near + within[0] * rise_x + within[1] * rise_y,
            normal * (1 / Sqrt(Dot(normal, normal)))};
  }

  HWY_INLINE Real HeightAt(Real index) const {
    return relief_ * Real(hn::GatherIndex(Tag(), heights_,
                                          hn::ConvertTo(hn::RebindToSigned<Tag>(), index.raw)));
  }

  const float* heights_;
  Vec3 base_;
  Real map_, relief_, steepest_ = 0, under_base_ = 0;
};

// One tread of each lane.
struct TreadBox {
  void Set(int lane, const Tread& tread) {
    // One that is not there lies far below.
    const Vector3 at_m = tread.IsThere() ? tread.CentreM() : Vector3{0, 0, -100};
    for (int axis = 0; axis < 3; ++axis) {
      Put(at_m[axis], centre[axis], lane);
      Put(axis == 0 ? tread.half_length_m : Tread::kMaxHalfSizeM[axis], half_size[axis], lane);
    }
    Put(std::cos(tread.heading_rad), cosine, lane);
    Put(std::sin(tread.heading_rad), sine, lane);
  }

  // From the world's axes to the box's, and back.
  HWY_INLINE Vec3 In(const Vec3& v) const {
    return {cosine * v[0] + sine * v[1], cosine * v[1] - sine * v[0], v[2]};
  }
  HWY_INLINE Vec3 Out(const Vec3& v) const {
    return {cosine * v[0] - sine * v[1], cosine * v[1] + sine * v[0], v[2]};
  }

  // `local` is the sphere's centre in the box's frame.
  HWY_INLINE Overlap Meet(const Vec3& sphere, const Vec3& local, float radius) const {
    const Vec3 gaps =
        Generate<3>([&](int i) STRIDE_INLINE { return Abs(local[i]) - half_size[i]; });
    const Vec3 outside = Generate<3>([&](int i) STRIDE_INLINE { return Max(gaps[i], 0); });
    const Real distance = Sqrt(Dot(outside, outside)),
               nearest = Max(gaps[0], Max(gaps[1], gaps[2]));
    // A centre inside the box leaves through the nearest face.
    const Mask by_x = gaps[0] == nearest, by_y = (gaps[1] == nearest) & !by_x,
               inside = distance <= 0;
    const Vec3 size = Select(inside, Vec3{Where(by_x, 1), Where(by_y, 1), Where(!(by_x | by_y), 1)},
                             outside * (1 / distance));
    const Vec3 normal = Out(
        Generate<3>([&](int i) STRIDE_INLINE { return Select(local[i] > 0, size[i], -size[i]); }));
    const Real depth = radius - Select(inside, nearest, distance);
    return {sphere + normal * (0.5F * depth - radius), normal, Zero<3>(), depth};
  }

  // In the world.
  Vec3 centre, half_size;
  Real cosine, sine;
};

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // STRIDE_ACTOR_PHYSICS_BATCHED_GROUND_INL_H_
