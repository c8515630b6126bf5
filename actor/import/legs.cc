#include "actor/import/legs.h"

#include <algorithm>
#include <numeric>

namespace stride {

namespace {

constexpr size_t kFewestLegJoints = 3;

// The moving joints between a link and an ancestor, from the top down.
std::vector<int> Chain(const Description& body, int ancestor, int link) {
  std::vector<int> chain;
  for (; link > ancestor; link = body.links[link].parent) {
    if (body.GroupOf(link) == link) chain.insert(chain.begin(), link);
  }
  return chain;
}

struct Limb {
  std::vector<int> joints;
  double mass_kg, reach_m;
};

// From this joint to the one that is furthest from it, and on through any that this one carries.
Limb LimbFrom(const Description& body, int top) {
  const auto reach_m = [&](int link) {
    return (body.joint(link).anchor_m - body.joint(top).anchor_m).norm();
  };
  std::vector<int> ends = body.Subtree(top);
  std::erase_if(
      ends, [&](int link) { return body.GroupOf(link) != link || !body.JointsOn(link).empty(); });
  const int end = std::ranges::max(ends, {}, reach_m);
  return {Chain(body, body.links[top].parent, end), body.Carried(top).mass_kg, reach_m(end)};
}

// The lesser, and less still if they differ.
double Shared(double a, double b) { return Square(std::min(a, b)) / std::max({a, b, 1e-12}); }

std::array<std::vector<int>, 2> GuessLegs(const Description& body) {
  std::vector<int> groups = body.MovingJoints();
  groups.push_back(0);
  std::array<std::vector<int>, 2> legs;
  double best = 0;
  for (const int group : groups) {
    const std::vector<int> tops = body.JointsOn(group);
    if (tops.size() < 2) continue;
    std::vector<Limb> limbs;
    for (const int top : tops) {
      const Limb limb = LimbFrom(body, top);
      if (limb.joints.size() < kFewestLegJoints) continue;
      for (const Limb& other : limbs) {
        const double score =
            Shared(limb.mass_kg, other.mass_kg) * Shared(limb.reach_m, other.reach_m);
        if (score > best) legs = {other.joints, limb.joints};
        best = std::max(best, score);
      }
      limbs.push_back(limb);
    }
  }
  return legs;
}

int ForkOf(const Description& body, int link, int other) {
  while (!body.IsUnder(other, link)) link = body.links[link].parent;
  return link;
}

// The pitching joint that is furthest from both ends of the leg.
std::optional<size_t> FindKnee(const Anatomy& anatomy, int leg) {
  const Description& body = anatomy.body;
  const std::vector<int>& joints = anatomy.legs[leg];
  const Vector3d tip_m = TipM(anatomy, leg);
  std::optional<size_t> knee;
  double best_m = 0;
  std::optional<Vector3d> hip_m;
  for (size_t i = 0; i < joints.size(); ++i) {
    const SourceJoint& joint = body.joint(joints[i]);
    if (std::abs(joint.axis.y()) < 0.6) continue;
    if (!hip_m) hip_m = joint.anchor_m;
    const double apart_m = std::min(joint.DistanceM(*hip_m), joint.DistanceM(tip_m));
    if (apart_m > best_m + 1e-6) knee = i;
    best_m = std::max(best_m, apart_m);
  }
  return knee;
}

// One pitch, and at most one roll and one yaw, in the way that fits the axes best.
void AssignHipRoles(std::span<const int> hip, Description* body) {
  constexpr std::array kRoles{v1::JOINT_ROLE_HIP_ROLL, v1::JOINT_ROLE_HIP_PITCH,
                              v1::JOINT_ROLE_HIP_YAW};
  std::array axes{0, 1, 2};
  double best = -1;
  do {
    if (std::ranges::count(std::span(axes).first(hip.size()), 1) == 0) continue;
    double fit = 0;
    // Of two axes that are slanted alike, the upper one is the yaw.
    for (size_t i = 0; i < hip.size(); ++i)
      fit += std::abs(body->joint(hip[i]).axis[axes[i]]) - (axes[i] == 2 ? 1e-3 * i : 0);
    for (size_t i = 0; i < hip.size() && fit > best; ++i)
      body->joint(hip[i]).role = kRoles[axes[i]];
    best = std::max(best, fit);
  } while (std::ranges::next_permutation(axes).found);
}

}  // namespace

absl::Status FindLegs(std::span<const std::string> feet, Anatomy* anatomy) {
  const Description& body = anatomy->body;
  if (feet.empty()) {
    anatomy->legs = GuessLegs(body);
  } else {
    if (feet.size() != 2)
      return Invalid("--feet: expected the left foot's link and the right one's");
    std::array<int, 2> links{};
    for (int leg = 0; leg < 2; ++leg) {
      links[leg] = static_cast<int>(std::ranges::find(body.links, feet[leg], &Link::name) -
                                    body.links.begin());
      if (links[leg] == body.size())
        return Invalid("--feet: ", Unknown("link", feet[leg], NamesOf(body.links)));
    }
    const int fork = ForkOf(body, links[0], links[1]);
    anatomy->legs = {Chain(body, fork, links[0]), Chain(body, fork, links[1])};
  }
  if (std::min(anatomy->legs[0].size(), anatomy->legs[1].size()) < kFewestLegJoints)
    return Invalid("found no two legs, which are chains of at least ", kFewestLegJoints,
                   " joints each; --feet names their ends");
  const int fork = ForkOf(body, anatomy->foot(0), anatomy->foot(1));
  // A light root is only a marker, and its frame says little about the robot.
  anatomy->base =
      body.GroupOf(fork) == 0 && body.links[0].mass_kg < 0.02 * anatomy->mass_kg ? fork : 0;
  return absl::OkStatus();
}

Vector3d TipM(const Anatomy& anatomy, int leg) {
  const Description& body = anatomy.body;
  const int foot = anatomy.foot(leg);
  std::vector<Vector3d> points_m{body.joint(foot).anchor_m};
  for (const int link : body.Subtree(foot)) {
    if (body.links[link].mass_kg > 0) points_m.push_back(body.links[link].com_m);
  }
  const Vector3d hip_m = body.joint(anatomy.legs[leg][0]).anchor_m;
  return std::ranges::max(points_m, {},
                          [&](const Vector3d& point_m) { return (point_m - hip_m).norm(); });
}

absl::Status AssignLegRoles(Anatomy* anatomy) {
  Description& body = anatomy->body;
  for (int leg = 0; leg < 2; ++leg) {
    std::vector<int>& joints = anatomy->legs[leg];
    const std::optional<size_t> knee = FindKnee(*anatomy, leg);
    if (!knee)
      return Invalid(body.joint(joints[0]).Subject(),
                     " begins a leg with no hip and knee that both pitch. If it is not a leg, name "
                     "the feet with --feet");
    const bool is_plain =
        std::ranges::all_of(joints, [&](int link) { return body.joint(link).obstacle.empty(); });
    if (*knee > 3 && is_plain)
      return Invalid(body.joint(joints[0]).Subject(), " begins a hip of ", *knee,
                     " joints. A hip may have three; make the others rigid with --weld");
    AssignHipRoles(std::span(joints).first(std::min<size_t>(*knee, 3)), &body);
    body.joint(joints[*knee]).role = v1::JOINT_ROLE_KNEE;
    size_t end = *knee + 1;
    for (size_t i = end; i < joints.size(); ++i) {
      int axis = 0;
      body.joint(joints[i]).axis.cwiseAbs().maxCoeff(&axis);
      const v1::JointRole role = axis == 0 ? v1::JOINT_ROLE_ANKLE_ROLL : v1::JOINT_ROLE_ANKLE_PITCH;
      if (axis == 2) continue;
      if (anatomy->Find(leg, role) >= 0) break;
      body.joint(joints[i]).role = role;
      end = i + 1;
    }
    joints.resize(end);
    for (const int link : joints) body.joint(link).use = SourceJoint::Use::kDriven;
  }
  return absl::OkStatus();
}

}  // namespace stride
