// Gathers the contacts that collision finds, lane by lane, into whole vectors.
#if defined(STRIDE_ACTOR_PHYSICS_BATCHED_CONTACT_SET_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDE_ACTOR_PHYSICS_BATCHED_CONTACT_SET_INL_H_
#undef STRIDE_ACTOR_PHYSICS_BATCHED_CONTACT_SET_INL_H_
#else
#define STRIDE_ACTOR_PHYSICS_BATCHED_CONTACT_SET_INL_H_
#endif

#include <algorithm>
#include <tuple>

#include "actor/physics/batched/tree-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

// Where two shapes meet. The normal points toward the first.
struct Overlap {
  Vec3 point, normal;
  // For the first tangent. Zero leaves the choice to MuJoCo's rule.
  Vec3 tangent;
  Real depth;
};

// What the two surfaces make of an overlap.
struct Surface {
  const Softness& softness;
  Real friction, stiffness, damping;
};

// A lane's contacts keep their order among themselves, and the other lanes' only add zeros to its
// sums. So its result does not depend on them.
class ContactSet {
 public:
  ContactSet(const RobotModel& robot, const LinkTree& model) : robot_(robot), model_(model) {}

  // `touches` are those of the group's lanes, or null if they are not wanted.
  void Clear(Touches* touches) {
    used_ = 0;
    touches_ = touches;
  }

  // Between two of the model's bodies. With `alone`, it shares its vector with no other overlap,
  // which is quicker where most lanes have it.
  void Add(int body, int other_body, Mask lanes, const Overlap& overlap, const Surface& surface,
           bool alone = false) {
    const bool with_ground = robot_.roles[other_body].ground;
    if (touches_ != nullptr && !(with_ground && robot_.roles[body].foot >= 0)) {
      for (const int lane : EachLane(BitsOf(lanes))) touches_[lane].Add(robot_, body, other_body);
    }
    const int other = with_ground ? 0 : other_body;
    const Real impedance = Impedance(surface.softness, overlap.depth);
    const Vec<4> terms{Where(lanes, impedance / (1 - impedance)), surface.friction,
                       surface.stiffness * impedance * overlap.depth, surface.damping};
    for (size_t i = 0; i < used_ && !alone; ++i) {
      Slot& slot = slots_[i];
      if (slot.body != body || slot.other_body != other) continue;
      const Mask placed = lanes & !slot.taken;
      if (!Any(placed)) continue;
      slot.point = Select(placed, overlap.point, slot.point);
      slot.normal = Select(placed, overlap.normal, slot.normal);
      slot.tangent = Select(placed, overlap.tangent, slot.tangent);
      slot.terms = Select(placed, terms, slot.terms);
      slot.taken |= placed;
      lanes &= !placed;
      if (!Any(lanes)) return;
    }
    if (used_ == slots_.size()) slots_.emplace_back();
    Slot& slot = slots_[used_];
    slot.body = body;
    slot.other_body = other;
    slot.order = used_++;
    slot.taken = alone ? !NoLane() : lanes;
    slot.point = Select(lanes, overlap.point, Zero<3>());
    slot.normal = Select(lanes, overlap.normal, Vec3{0, 0, 1});
    slot.tangent = Select(lanes, overlap.tangent, Zero<3>());
    slot.terms = Select(lanes, terms, Vec<4>{0, 1, 0, 0});
  }

  // Turns the overlaps into contacts.
  void Finish(const LaneGroup& group, const Tree& tree) {
    sorted_.clear();
    for (size_t i = 0; i < used_; ++i) sorted_.push_back(&slots_[i]);
    std::ranges::sort(sorted_, {}, [&](const Slot* slot) {
      return std::tuple(slot->other_body, model_.bodies[slot->body].link, slot->body, slot->order);
    });
    contacts_.clear();
    with_ground_ = 0;
    for (Slot* slot : sorted_) {
      Complete(group, tree, slot);
      contacts_.push_back(&slot->contact);
      with_ground_ += slot->other_body == 0;
    }
  }

  std::span<Contact* const> all() const { return contacts_; }
  // In the order of their links.
  std::span<Contact* const> with_ground() const { return all().first(with_ground_); }
  std::span<Contact* const> between_links() const { return all().subspan(with_ground_); }

 private:
  struct Slot {
    // The other is 0 for any part of the ground.
    int body, other_body;
    size_t order;
    Mask taken;
    Vec3 point, normal, tangent;
    // impedance / (1 - impedance), friction, the spring's part of the reference, and damping.
    Vec<4> terms;
    Contact contact;
  };

  void Complete(const LaneGroup& group, const Tree& tree, Slot* slot) const {
    const auto& [hardness, friction, spring, damping] = slot->terms.parts;
    const Vec3& normal = slot->normal;
    const Mask sideways = !(Abs(normal[1]) < 0.5F);
    Vec3 tangent = Select(Dot(slot->tangent, slot->tangent) < 0.25F,
                          Vec3{0, Where(!sideways, 1), Where(sideways, 1)}, slot->tangent);
    tangent -= normal * Dot(normal, tangent);
    const Real square = Dot(tangent, tangent);
    // A capsule that stands exactly on end gives no direction.
    tangent = Select(square > 1e-12F, tangent * (friction / Sqrt(square)), Vec3{friction, 0, 0});

    Contact& contact = slot->contact;
    contact.link = model_.bodies[slot->body].link;
    contact.other_link = slot->other_body == 0 ? -1 : model_.bodies[slot->other_body].link;
    contact.foot = slot->other_body == 0 ? robot_.roles[slot->body].foot : -1;
    contact.wrenches[0] = Wrench(slot->point, normal);
    contact.wrenches[1] = Wrench(slot->point, tangent);
    contact.wrenches[2] = Wrench(slot->point, Cross(normal, tangent));
    contact.friction = friction;
    const Real inverse_weight =
        group.inverse_weights[slot->body] + group.inverse_weights[slot->other_body];
    contact.weight =
        hardness / (inverse_weight * (1 + friction * friction) * (2 * friction * friction));
    contact.velocity = contact.Project(tree.velocities.data());
    contact.reference = Vec3{spring, 0, 0} - contact.velocity * damping;
  }

  const RobotModel& robot_;
  const LinkTree& model_;
  Touches* touches_ = nullptr;
  std::vector<Slot> slots_;
  size_t used_ = 0, with_ground_ = 0;
  std::vector<Slot*> sorted_;
  std::vector<Contact*> contacts_;
};

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // STRIDE_ACTOR_PHYSICS_BATCHED_CONTACT_SET_INL_H_
