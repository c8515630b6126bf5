// The dynamics of a tree of links, with no constraints of its own.
#if defined(STRIDE_ACTOR_PHYSICS_BATCHED_TREE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDE_ACTOR_PHYSICS_BATCHED_TREE_INL_H_
#undef STRIDE_ACTOR_PHYSICS_BATCHED_TREE_INL_H_
#else
#define STRIDE_ACTOR_PHYSICS_BATCHED_TREE_INL_H_
#endif

#include <span>
#include <vector>

#include "actor/physics/batched/contact-inl.h"
#include "actor/physics/engine.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

// What lasts from one step to the next for the kWidth robots from lane `first`. It all follows from
// their parameters and motion.
struct LaneGroup {
  struct Link {
    // From the base's origin, in the world's axes.
    Pose pose;
    // In the link's frame, with the inertia about the centre of mass.
    Real mass;
    Vec3 com;
    Symmetric<3> inertia;
    // MuJoCo's dof_invweight0.
    Real inverse_weight;
  };

  int first;
  std::vector<Link> links;
  // MuJoCo's body_invweight0, for the bodies that collide.
  std::vector<Real> inverse_weights;
  // Whether a lane has been reset or loaded since these were worked out.
  bool stale;
};

// One stage of the pipeline a function. Its working memory serves each group in turn.
class Tree {
 public:
  struct Link {
    // Of the hinge, as a spatial velocity.
    Spatial axis;
    Inertia inertia;
    // What Factor adds to the hinge's own inertia.
    Real diagonal;
    // Factor's: one over the inertia that the hinge feels, and the force that turning it takes over
    // that inertia.
    Real mobility;
    Spatial coupling;
    // Solve's result.
    Real acceleration;
  };

  explicit Tree(const LinkTree& model)
      : links(model.links.size()),
        velocities(links.size()),
        biases(links.size()),
        work(links.size()),
        model_(model),
        limbs_(model.limbs.size()) {}

  // Brings a group up to date with its parameters and motion.
  void Prepare(const PhysicsBatch& batch, LaneGroup* group) {
    SumMasses(batch.parameters, group);
    PlaceLinks(nullptr, group);
    FindBiases(*group, batch.motion);
    for (size_t i = 1; i < links.size(); ++i)
      links[i].diagonal =
          Load(batch.parameters.rotor_inertias_kg_m2[model_.links[i].joint], group->first);
    Factor({});
    FindInverseWeights(batch.parameters, group);
    PlaceLinks(&batch.motion, group);
    group->stale = false;
  }

  // Forward kinematics. With no motion, of the pose that the model was written in. Never inlined,
  // so that a loaded lane's poses are rounded as the saved one's were.
  HWY_NOINLINE void PlaceLinks(const Motion* motion, LaneGroup* group) const {
    const int first = group->first;
    group->links[0].pose = PoseOf(Generate<4>([&](int i) STRIDE_INLINE {
      return motion == nullptr ? Real(i == 0) : Load(motion->world_from_base[i], first);
    }));
    for (size_t i = 1; i < links.size(); ++i) {
      const TreeLink& link = model_.links[i];
      Real sine = 0, cosine = 1;
      if (motion != nullptr)
        hn::SinCos(Tag(), (Load(motion->joints_rad[link.joint], first) - link.zero_rad).raw,
                   sine.raw, cosine.raw);
      const auto& [origin, axes] = group->links[link.parent].pose.Place(link.placement);
      group->links[i].pose = {
          origin, {axes[0] * cosine + axes[1] * sine, axes[1] * cosine - axes[0] * sine, axes[2]}};
    }
  }

  // Each link's axis, velocity and inertia, and the force on it from gravity and from its motion.
  void FindBiases(const LaneGroup& group, const Motion& motion) {
    MarkAllChanged();
    // A link's acceleration if no speed changed. Gravity is the base accelerating upward.
    std::vector<Spatial>& drifts = work;
    const Vec3 spin = group.links[0].pose.Turn(Load(motion.spin_base_rad_s, group.first));
    const Vec3 velocity = Load(motion.velocity_world_m_s, group.first);
    velocities[0] = Join(spin, velocity);
    drifts[0] = Join(Zero<3>(), Vec3{0, 0, model_.gravity_m_s2} - Cross(spin, velocity));
    for (size_t i = 0; i < links.size(); ++i) {
      const LaneGroup::Link& link = group.links[i];
      if (const TreeLink& hinge = model_.links[i]; i > 0) {
        links[i].axis = Join(link.pose.axes[2], Cross(link.pose.origin, link.pose.axes[2]));
        const Spatial own = links[i].axis * Load(motion.joints_rad_s[hinge.joint], group.first);
        const Spatial& carried = velocities[hinge.parent];
        velocities[i] = carried + own;
        drifts[i] = drifts[hinge.parent] + Join(Cross(Angular(carried), Angular(own)),
                                                Cross(Angular(carried), Linear(own)) +
                                                    Cross(Linear(carried), Angular(own)));
      }
      const Vec3 com = link.pose.Place(link.com), turning = Angular(velocities[i]);
      const Symmetric<3> about_com = Turned(link.inertia, link.pose);
      const Vec3 force =
          (AtPoint(drifts[i], com) + Cross(turning, AtPoint(velocities[i], com))) * -link.mass;
      biases[i] = Join(
          Cross(com, force) - about_com * Angular(drifts[i]) - Cross(turning, about_com * turning),
          force);
      links[i].inertia = Inertia::Of(link.mass, com, about_com);
    }
  }

  // Says that a link's diagonal or its contacts' active edges are not what Factor last saw.
  HWY_INLINE void MarkChanged(int link, bool changed) {
    limbs_[model_.links[link].limb].changed |= changed;
  }
  void MarkAllChanged() {
    for (Limb& limb : limbs_) limb.changed = true;
  }

  // The articulated-body pass over inertias, with the active edges of these contacts added to
  // their links'. They must be with the ground, and in the order of their links. Limbs that have
  // not changed keep their factors.
  void Factor(std::span<Contact* const> contacts) {
    for (size_t limb = limbs_.size() - 1; limb > 0; --limb)
      limbs_[model_.limbs[limb].parent].changed |= limbs_[limb].changed;
    // Each link's stages wait for each other. So a stage is done for all links of one depth before
    // the next, and the CPU works on them side by side.
    for (size_t depth = model_.depth_starts.size() - 1; depth > 0; --depth) {
      const auto each_changed = [&](const auto& stage) STRIDE_INLINE {
        for (int i = model_.depth_starts[depth]; i-- > model_.depth_starts[depth - 1];) {
          if (Limb& limb = limbs_[model_.links[i].limb]; limb.changed) stage(i, links[i], limb);
        }
      };
      each_changed([&](int i, const Link& link, Limb& limb) STRIDE_INLINE {
        if (model_.links[i].ends_limb) GatherLimbs(model_.links[i].limb);
        link.inertia.AddTo(limb.inertia);
        for (; !contacts.empty() && contacts.back()->link >= i;
             contacts = contacts.first(contacts.size() - 1)) {
          if (contacts.back()->link == i) contacts.back()->AddTo(limb.inertia);
        }
      });
      if (depth == 1) break;
      each_changed([](int, const Link& link, Limb& limb)
                       STRIDE_INLINE { limb.force = limb.inertia * link.axis; });
      each_changed([](int, Link& link, const Limb& limb) STRIDE_INLINE {
        link.mobility = 1 / (Dot(link.axis, limb.force) + link.diagonal);
      });
      each_changed([](int, Link& link, Limb& limb) STRIDE_INLINE {
        const Spatial force = limb.force, coupling = link.coupling = force * link.mobility;
        EachUpper<6>([&](int row, int column) STRIDE_INLINE {
          limb.inertia(row, column) -= coupling[row] * force[column];
        });
      });
    }
    if (limbs_[0].changed) base_.Factor(limbs_[0].inertia);
    for (Limb& limb : limbs_) limb.changed = false;
  }

  enum class Result { kReplace, kAdd, kDrop };
  // With those factors, turns the forces on links in `work` into the links' accelerations there,
  // less their drift. `torque` gives each hinge's. Their own accelerations go where `What` says.
  template <Result What>
  HWY_INLINE void Solve(const auto& torque) {
    for (size_t i = links.size() - 1; i > 0; --i) {
      Link& link = links[i];
      const Real total = torque(i) + Dot(link.axis, work[i]);
      work[model_.links[i].parent] += work[i] - link.coupling * total;
      // Its acceleration if its parent had none, in a place that is now free.
      work[i][0] = total * link.mobility;
    }
    work[0] = base_.Solve(work[0]);
    for (size_t i = 1; i < links.size(); ++i) {
      Link& link = links[i];
      const Spatial& carried = work[model_.links[i].parent];
      const Real acceleration = work[i][0] - Dot(link.coupling, carried);
      work[i] = carried + link.axis * acceleration;
      if (What != Result::kDrop)
        link.acceleration = What == Result::kAdd ? link.acceleration + acceleration : acceleration;
    }
  }

  void ClearForces() {
    for (Spatial& force : work) force = Zero<6>();
  }

  std::vector<Link> links;
  std::vector<Spatial> velocities, biases, work;

 private:
  HWY_INLINE void GatherLimbs(int limb) {
    Vec<21>& sum = limbs_[limb].inertia.upper = Zero<21>();
    for (const int child : model_.limbs[limb].children) sum += limbs_[child].inertia.upper;
  }

  // From a link's axes into the world's.
  static HWY_INLINE Symmetric<3> Turned(const Symmetric<3>& inertia, const Pose& pose) {
    Symmetric<3> turned;
    const auto row = [&](int i) STRIDE_INLINE {
      return Vec3{pose.axes[0][i], pose.axes[1][i], pose.axes[2][i]};
    };
    const Vec3 products[3] = {inertia * row(0), inertia * row(1), inertia * row(2)};
    EachUpper<3>([&](int i, int j) STRIDE_INLINE { turned(i, j) = Dot(row(i), products[j]); });
    return turned;
  }

  // In its link's frame.
  Vec3 ComOf(const PhysicsParameters& parameters, int id, int first) const {
    const TreeBody& body = model_.bodies[id];
    return PoseOf({1, 0, 0, 0})
        .Place(body.placement)
        .Place(Broadcast(body.com_body_m) + Load(parameters.com_offsets_m[id], first));
  }

  // Merges the bodies of each link, with their drawn masses.
  void SumMasses(const PhysicsParameters& parameters, LaneGroup* group) const {
    for (LaneGroup::Link& link : group->links) {
      link.mass = 0;
      link.com = Zero<3>();
      link.inertia.upper = Zero<6>();
    }
    for (int id = 1; std::cmp_less(id, model_.bodies.size()); ++id) {
      const TreeBody& body = model_.bodies[id];
      LaneGroup::Link& link = group->links[body.link];
      const Real factor = Load(parameters.mass_factors[id], group->first),
                 mass = factor * body.mass_kg;
      const Real share = mass / Max(link.mass + mass, 1e-20F);
      const Vec3 apart = ComOf(parameters, id, group->first) - link.com;
      link.inertia.upper +=
          Generate<6>([&](int i) STRIDE_INLINE { return factor * body.inertia_kg_m2[i]; });
      link.inertia = Inertia::Of(link.mass * share, apart, link.inertia).rotational;
      link.com += apart * share;
      link.mass += mass;
    }
  }

  // How readily each hinge and body accelerates, in the pose that has just been factored.
  void FindInverseWeights(const PhysicsParameters& parameters, LaneGroup* group) const {
    // For each link, its acceleration under a unit force on itself.
    std::vector<Symmetric<6>> responses(links.size());
    for (int j = 0; j < 6; ++j) {
      const Spatial column =
          base_.Solve(Generate<6>([&](int i) STRIDE_INLINE { return Real(i == j); }));
      for (int i = 0; i <= j; ++i) responses[0](i, j) = column[i];
    }
    for (size_t k = 1; k < links.size(); ++k) {
      const Link& link = links[k];
      const Symmetric<6>& parent = responses[model_.links[k].parent];
      const Spatial recoil = parent * link.coupling;
      const Real own = group->links[k].inverse_weight = link.mobility + Dot(link.coupling, recoil);
      const Spatial half = link.axis * (0.5F * own) - recoil;
      EachUpper<6>([&](int i, int j) STRIDE_INLINE {
        responses[k](i, j) = parent(i, j) + link.axis[i] * half[j] + half[i] * link.axis[j];
      });
    }
    for (int id = 1; std::cmp_less(id, model_.bodies.size()); ++id) {
      const TreeBody& body = model_.bodies[id];
      if (!body.collides) continue;
      const Vec3 com = group->links[body.link].pose.Place(ComOf(parameters, id, group->first));
      Real sum = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const Spatial push =
            Wrench(com, Generate<3>([&](int i) STRIDE_INLINE { return Real(i == axis); }));
        sum += Dot(push, responses[body.link] * push);
      }
      group->inverse_weights[id] = sum * (1.0F / 3);
    }
  }

  const LinkTree& model_;
  struct Limb {
    // The articulated inertia so far, on the way to the base; afterwards, the whole limb's.
    Symmetric<6> inertia;
    // What turning the link in hand takes.
    Spatial force;
    bool changed = true;
  };

  std::vector<Limb> limbs_;
  Cholesky base_;
};

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // STRIDE_ACTOR_PHYSICS_BATCHED_TREE_INL_H_
