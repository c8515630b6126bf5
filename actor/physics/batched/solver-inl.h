// Finds the accelerations that minimise MuJoCo's cost, by Newton's method. docs/physics.md derives
// it.
//
// The cost is quadratic once it is known which rows are active: contact edges that push, limits
// that hold, and joints that stick. A pass solves that quadratic exactly, and then looks at the
// rows again. A lane is done when they have not changed. Its rows are then frozen, so that the
// passes which other lanes need give it the same result again.
#if defined(STRIDE_ACTOR_PHYSICS_BATCHED_SOLVER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDE_ACTOR_PHYSICS_BATCHED_SOLVER_INL_H_
#undef STRIDE_ACTOR_PHYSICS_BATCHED_SOLVER_INL_H_
#else
#define STRIDE_ACTOR_PHYSICS_BATCHED_SOLVER_INL_H_
#endif

#include "actor/physics/batched/contact_set-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

class Solver {
 public:
  struct Joint {
    // The motor's, the spring's and the damper's; and the rotor's inertia.
    Real torque, rotor;
    // Friction is a damper on the difference from its reference, capped at `friction`.
    Real friction, friction_weight, friction_reference;
    // The friction's torque while the joint slips, and zero while it sticks.
    Real slip;
    // With what the active rows add.
    Real net_torque;
    // Whether any lane is past a limit. That pushes along `limit_sign` while sign × acceleration is
    // below its reference. Its weight is zero in the other lanes.
    bool at_limit;
    Real limit_sign, limit_weight, limit_reference;
    // That weight while it pushes, and otherwise zero.
    Real active_limit;
  };

  Solver(const LinkTree& model, Tree* tree, const ContactSet& contacts)
      : joints(model.links.size()),
        model_(model),
        tree_(*tree),
        contacts_(contacts),
        start_(joints.size()) {}

  // Takes a first guess in `base_acceleration` and the tree's links' accelerations, and leaves the
  // result there and in the contacts' residuals.
  void Solve(Mask lanes) {
    // Whole steps settle the rows in a few passes nearly always, but can go round in a circle.
    // After this many, each step is searched along, which cannot fail.
    constexpr int kWholeSteps = 10, kMostPasses = 40;
    Propagate(base_acceleration,
              [&](size_t i) STRIDE_INLINE { return tree_.links[i].acceleration; });
    FindResiduals();
    ChooseRows(!NoLane(), /*foresee=*/false);
    for (int passes = 1; Any(lanes) && passes <= kMostPasses; ++passes) {
      const bool searched = passes > kWholeSteps;
      if (searched) KeepStart();
      SolveQuadratic();
      const Mask cut_short = searched ? SearchLine(&lanes) : NoLane();
      lanes &= ChooseRows(lanes, /*foresee=*/passes < kWholeSteps) | cut_short;
    }
  }

  // For each link. The base's entry is unused.
  std::vector<Joint> joints;
  Spatial base_acceleration;

 private:
  // The links' accelerations, into the tree's work.
  HWY_INLINE void Propagate(const Spatial& base, const auto& of_joint) {
    tree_.work[0] = base;
    for (size_t i = 1; i < joints.size(); ++i)
      tree_.work[i] = tree_.work[model_.links[i].parent] + tree_.links[i].axis * of_joint(i);
  }

  HWY_INLINE void FindResiduals() {
    for (Contact* contact : contacts_.all())
      contact->residual = contact->Project(tree_.work.data()) - contact->reference;
  }

  // Sets these lanes' active rows from the iterate, and returns the lanes in which one changed.
  // With `foresee`, a joint that stops slipping allows for what the loss of that torque will do to
  // it, which saves passes.
  Mask ChooseRows(Mask lanes, bool foresee) {
    Mask changed = NoLane();
    const auto update = [&](Real& row, Real chosen) STRIDE_INLINE {
      const Mask differs = lanes & (chosen != row);
      row = Select(lanes, chosen, row);
      return differs;
    };
    for (size_t i = 1; i < joints.size(); ++i) {
      Joint& joint = joints[i];
      Tree::Link& link = tree_.links[i];
      Real drag = joint.friction_weight * (link.acceleration - joint.friction_reference);
      if (foresee)
        drag = Select(joint.slip == 0, drag,
                      joint.slip + (drag - joint.slip) * (1 - model_.links[i].friction.near));
      Mask differs = update(joint.slip, Where(joint.friction <= Abs(drag),
                                              Select(drag < 0, -joint.friction, joint.friction)));
      const Real stuck = Where((joint.slip == 0) & (joint.friction > 0), joint.friction_weight);
      link.diagonal = joint.rotor + stuck;
      joint.net_torque = joint.torque - joint.slip + stuck * joint.friction_reference;
      if (joint.at_limit) {
        differs |= update(joint.active_limit,
                          Where(joint.limit_sign * link.acceleration < joint.limit_reference,
                                joint.limit_weight));
        link.diagonal += joint.active_limit;
        joint.net_torque += joint.active_limit * joint.limit_sign * joint.limit_reference;
      }
      tree_.MarkChanged(static_cast<int>(i), Any(differs));
      changed |= differs;
    }
    for (Contact* contact : contacts_.all()) {
      const Vec<4> edges = Edges(contact->residual);
      Mask differs = NoLane();
      for (int i = 0; i < 4; ++i)
        differs |= update(contact->active[i], Where(edges[i] < 0, contact->weight));
      tree_.MarkChanged(contact->link, contact->other_link < 0 && Any(differs));
      changed |= differs;
    }
    return changed;
  }

  void SolveQuadratic() {
    tree_.Factor(contacts_.with_ground());
    tree_.work = tree_.biases;
    for (const Contact* contact : contacts_.with_ground())
      contact->Apply(contact->Resist(contact->reference), tree_.work.data());
    tree_.Solve<Tree::Result::kReplace>([&](size_t i)
                                            STRIDE_INLINE { return joints[i].net_torque; });
    base_acceleration = tree_.work[0];
    FindResiduals();
    if (!contacts_.between_links().empty()) CoupleLinks();
  }

  // A contact between links joins two branches, so it cannot go into the factors. Its force is
  // found by conjugate gradients, with the factored tree as the preconditioner. That takes about as
  // many iterations as the contacts have independent directions.
  void CoupleLinks() {
    constexpr int kMostIterations = 40;
    constexpr float kTolerance = 1e-11F;
    const std::span<Contact* const> coupled = contacts_.between_links();
    for (Contact* contact : coupled) {
      contact->unbalanced = Zero<3>() - contact->Resist(contact->residual);
      contact->force = contact->direction = contact->direction_response = Zero<3>();
    }
    Real first_size = 0, last_size = 1;
    Mask open = !NoLane();
    for (int iteration = 0; iteration < kMostIterations; ++iteration) {
      Respond<Tree::Result::kDrop>(&Contact::unbalanced);
      Real size = 0, curvature = 0;
      for (Contact* contact : coupled) {
        contact->response = contact->Project(tree_.work.data());
        size += Dot(contact->unbalanced, contact->response);
      }
      if (iteration == 0) first_size = size;
      open &= size > kTolerance * first_size;
      if (!Any(open)) break;
      const Real kept = Where(open, size / last_size);
      for (Contact* contact : coupled) {
        contact->direction = contact->unbalanced + contact->direction * kept;
        contact->direction_response = contact->response + contact->direction_response * kept;
        curvature += Dot(contact->direction_response,
                         contact->direction + contact->Resist(contact->direction_response));
      }
      open &= curvature > 0;
      const Real length = Where(open, size / curvature);
      for (Contact* contact : coupled) {
        contact->force += contact->direction * length;
        contact->unbalanced -=
            (contact->direction + contact->Resist(contact->direction_response)) * length;
      }
      last_size = size;
    }
    Respond<Tree::Result::kAdd>(&Contact::force);
    base_acceleration += tree_.work[0];
    for (Contact* contact : contacts_.all())
      contact->residual += contact->Project(tree_.work.data());
  }

  // Solves the tree for these forces between links, and nothing else.
  template <Tree::Result What>
  void Respond(Vec3 Contact::* force) {
    tree_.ClearForces();
    for (const Contact* contact : contacts_.between_links())
      contact->Apply(contact->*force, tree_.work.data());
    tree_.Solve<What>([](size_t) STRIDE_INLINE { return Real(0); });
  }

  // Where the step that is to be searched along starts.
  void KeepStart() {
    start_base_ = base_acceleration;
    for (size_t i = 1; i < joints.size(); ++i) start_[i] = tree_.links[i].acceleration;
    for (Contact* contact : contacts_.all()) contact->start_residual = contact->residual;
  }

  // The constraints' part of the cost's slope and curvature, at this share of the step.
  Vec<2> ConstraintSlope(Real share) const {
    Vec<2> sums = Zero<2>();
    const auto add_one_sided = [&](Real weight, Real residual, Real change) STRIDE_INLINE {
      const Real there = residual + share * change, active = Where(there < 0, weight * change);
      sums += Vec<2>{active * there, active * change};
    };
    for (size_t i = 1; i < joints.size(); ++i) {
      const Joint& joint = joints[i];
      const Real change = tree_.links[i].acceleration - start_[i];
      if (joint.at_limit)
        add_one_sided(joint.limit_weight, joint.limit_sign * start_[i] - joint.limit_reference,
                      joint.limit_sign * change);
      const Real drag =
          joint.friction_weight * (start_[i] + share * change - joint.friction_reference);
      sums += Vec<2>{Clamp(drag, -joint.friction, joint.friction),
                     Where(Abs(drag) < joint.friction, joint.friction_weight * change)} *
              change;
    }
    for (const Contact* contact : contacts_.all()) {
      const Vec<4> residuals = Edges(contact->start_residual),
                   changes = Edges(contact->residual - contact->start_residual);
      for (int i = 0; i < 4; ++i) add_one_sided(contact->weight, residuals[i], changes[i]);
    }
    return sums;
  }

  // Moves the iterate back to where the cost is least along the step, and returns the lanes in
  // which that is short of its end. Lanes whose step is too small to matter are taken out of
  // `lanes`.
  Mask SearchLine(Mask* lanes) {
    constexpr int kMostTries = 20;
    // Rounding alone can flip a row for ever, with steps that are well below the first of these.
    constexpr float kNegligible = 1e-4F, kFlat = 1e-3F;
    const auto change = [&](size_t i)
                            STRIDE_INLINE { return tree_.links[i].acceleration - start_[i]; };
    Propagate(base_acceleration - start_base_, change);
    Real inertia = Dot(tree_.work[0], tree_.links[0].inertia * tree_.work[0]);
    for (size_t i = 1; i < joints.size(); ++i)
      inertia += Dot(tree_.work[i], tree_.links[i].inertia * tree_.work[i]) +
                 joints[i].rotor * change(i) * change(i);
    // A Newton step's slope at its start is minus its curvature there.
    const Vec<2> start = ConstraintSlope(0);
    const Real descent = inertia + start[1];
    *lanes &= descent > kNegligible;
    Real share = 1, low = 0, high = 1;
    Mask open = *lanes;
    for (int attempt = 0; attempt < kMostTries && Any(open); ++attempt) {
      const Vec<2> here = ConstraintSlope(share);
      const Real slope = share * inertia + here[0] - start[0] - descent;
      // The whole step is taken if the cost still falls at its end.
      open &= (attempt == 0 ? slope : Abs(slope)) > kFlat * descent;
      low = Select(slope < 0, share, low);
      high = Select(slope > 0, share, high);
      const Real newton = share - slope / (inertia + here[1]);
      share = Select(open, Select((low < newton) & (newton < high), newton, 0.5F * (low + high)),
                     share);
    }
    const Mask cut_short = share != 1;
    const auto move_back = [&](auto& end, const auto& from) STRIDE_INLINE {
      end = Select(cut_short, from + (end - from) * share, end);
    };
    move_back(base_acceleration, start_base_);
    for (size_t i = 1; i < joints.size(); ++i) move_back(tree_.links[i].acceleration, start_[i]);
    for (Contact* contact : contacts_.all()) move_back(contact->residual, contact->start_residual);
    return cut_short;
  }

  const LinkTree& model_;
  Tree& tree_;
  const ContactSet& contacts_;
  Spatial start_base_;
  std::vector<Real> start_;
};

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // STRIDE_ACTOR_PHYSICS_BATCHED_SOLVER_INL_H_
