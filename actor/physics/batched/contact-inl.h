// A contact as the solver sees it.
#if defined(STRIDE_ACTOR_PHYSICS_BATCHED_CONTACT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDE_ACTOR_PHYSICS_BATCHED_CONTACT_INL_H_
#undef STRIDE_ACTOR_PHYSICS_BATCHED_CONTACT_INL_H_
#else
#define STRIDE_ACTOR_PHYSICS_BATCHED_CONTACT_INL_H_
#endif

#include "actor/physics/batched/spatial-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

// MuJoCo's impedance for a constraint that is violated by this much.
HWY_INLINE Real Impedance(const Softness& softness, Real depth) {
  const Real x = Min(depth * (1 / softness.width), 1);
  const Real rise = Select(x <= softness.midpoint, x * x * (1 / softness.midpoint),
                           1 - (1 - x) * (1 - x) * (1 / (1 - softness.midpoint)));
  return softness.near + rise * (softness.far - softness.near);
}

// The four edges of a friction pyramid, from its normal and its two tangents.
HWY_INLINE Vec<4> Edges(const Vec3& v) {
  return {v[0] + v[1], v[0] - v[1], v[0] + v[2], v[0] - v[2]};
}
// The transpose of that.
HWY_INLINE Vec3 FromEdges(const Vec<4>& e) {
  return {e[0] + e[1] + (e[2] + e[3]), e[0] - e[1], e[2] - e[3]};
}

// One contact in each lane, all between the same two links. A lane without one has no weight.
// Vectors of three are along the normal and the two tangents, the latter times the friction.
struct Contact {
  // From the links' motions, of which `motions` has one for each link.
  HWY_INLINE Vec3 Project(const Spatial* motions) const {
    const Spatial motion = other_link < 0 ? motions[link] : motions[link] - motions[other_link];
    return {Dot(wrenches[0], motion), Dot(wrenches[1], motion), Dot(wrenches[2], motion)};
  }
  HWY_INLINE Spatial WrenchOf(const Vec3& force) const {
    return wrenches[0] * force[0] + wrenches[1] * force[1] + wrenches[2] * force[2];
  }
  HWY_INLINE void Apply(const Vec3& force, Spatial* forces) const {
    const Spatial wrench = WrenchOf(force);
    forces[link] += wrench;
    if (other_link >= 0) forces[other_link] -= wrench;
  }
  // The force with which the active edges resist an acceleration.
  HWY_INLINE Vec3 Resist(const Vec3& acceleration) const {
    const Vec<4> edges = Edges(acceleration);
    return FromEdges(Generate<4>([&](int i) STRIDE_INLINE { return active[i] * edges[i]; }));
  }
  // To the link's inertia, as a wrench w with weight D adds D w wᵀ.
  HWY_INLINE void AddTo(Symmetric<6>& inertia) const {
    const Vec3 sums = FromEdges(active);
    const Spatial normal = WrenchOf(sums);
    const Spatial first = wrenches[0] * sums[1] + wrenches[1] * (active[0] + active[1]);
    const Spatial second = wrenches[0] * sums[2] + wrenches[2] * (active[2] + active[3]);
    EachUpper<6>([&](int i, int j) STRIDE_INLINE {
      inertia(i, j) = inertia(i, j) + wrenches[0][i] * normal[j] + wrenches[1][i] * first[j] +
                      wrenches[2][i] * second[j];
    });
  }

  // The normal points toward `link`. The other is -1 for the ground.
  int link, other_link;
  // The foot that it puts on the ground, or -1.
  int foot;
  Spatial wrenches[3];
  Real weight, friction;
  Vec3 velocity, reference;

  // The solver's. Each edge's weight if it is active, and otherwise zero.
  Vec<4> active;
  // Acceleration less reference: at the iterate, and at the start of a line search.
  Vec3 residual, start_residual;
  // For conjugate gradients.
  Vec3 force, unbalanced, direction, response, direction_response;
};

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // STRIDE_ACTOR_PHYSICS_BATCHED_CONTACT_INL_H_
