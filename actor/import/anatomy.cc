#include "actor/import/anatomy.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "actor/import/upper_body.h"
#include "common/base/geometry.h"
#include "common/policy/sensor_frame.h"

namespace stride {

namespace {

constexpr int kFewestLegJoints = 4;
using Leg = std::vector<MovingJoint>;

// The joints between a link and an ancestor, from the top down.
Leg Chain(const Description& body, int ancestor, int link) {
  Leg chain;
  for (; link != ancestor; link = body.links[link].parent) {
    for (size_t j = body.links[link].joints.size(); j-- > 0;)
      chain.insert(chain.begin(), {link, j});
  }
  return chain;
}

// The two long chains that end lowest, wherever they branch.
absl::StatusOr<std::array<Leg, 2>> FindLegs(const Description& body) {
  std::vector<int> ends;
  for (int i = 0; std::cmp_less(i, body.links.size()); ++i) {
    if (Chain(body, 0, i).size() >= kFewestLegJoints && !body.links[i].joints.empty())
      ends.push_back(i);
  }
  std::erase_if(ends, [&, all = ends](int i) {
    return std::ranges::any_of(all, [&](int other) { return other > i && body.IsUnder(other, i); });
  });
  std::ranges::stable_sort(ends, {},
                           [&](int i) { return body.links[i].joints.back().anchor_m.z(); });
  for (size_t other = 1; other < ends.size(); ++other) {
    int fork = ends[0];
    while (!body.IsUnder(ends[other], fork)) fork = body.links[fork].parent;
    const std::array legs{Chain(body, fork, ends[0]), Chain(body, fork, ends[other])};
    if (std::min(legs[0].size(), legs[1].size()) >= kFewestLegJoints) return legs;
  }
  return Invalid("found no two legs: they must be chains of at least ", kFewestLegJoints,
                 " joints that hang down along -z");
}

// Drops toes and anything else past the ankle.
absl::Status AssignRoles(const Anatomy& anatomy, v1::Side side, Leg* leg) {
  constexpr std::array kPitchRoles{v1::JOINT_ROLE_HIP_PITCH, v1::JOINT_ROLE_KNEE,
                                   v1::JOINT_ROLE_ANKLE_PITCH};
  size_t pitches = 0;
  Leg kept;
  for (MovingJoint joint : *leg) {
    const SourceJoint& source = anatomy[joint];
    int axis = 0;
    source.axis.cwiseAbs().maxCoeff(&axis);
    if (pitches == 3 && axis != 0) break;
    if (!source.hinge || source.coupled) {
      return Invalid("the leg joint ", Quoted(source.name),
                     source.hinge ? " is tied to another" : " is not a hinge", ". ",
                     kOpenChainAdvice);
    }
    // Two slanted hip axes may both lean toward y: the knee is well below the hip.
    const bool at_hip =
        pitches == 1 &&
        (source.anchor_m - anatomy[leg->front()].anchor_m).norm() <
            0.3 * (anatomy[leg->back()].anchor_m - anatomy[leg->front()].anchor_m).norm();
    joint.side = side;
    if (axis == 1 && !at_hip) {
      joint.role = kPitchRoles[pitches++];
    } else if (pitches < 2) {
      joint.role = axis == 2 ? v1::JOINT_ROLE_HIP_YAW : v1::JOINT_ROLE_HIP_ROLL;
    } else if (axis == 0) {
      joint.role = v1::JOINT_ROLE_ANKLE_ROLL;
    }
    kept.push_back(joint);
  }
  if (pitches < 3) {
    return Invalid("the leg that ends in ", Quoted(anatomy[leg->back()].name),
                   " needs a hip, a knee and an ankle that pitch");
  }
  *leg = kept;
  return absl::OkStatus();
}

Vector3d Mirrored(const Vector3d& point_m) { return {point_m.x(), -point_m.y(), point_m.z()}; }

// Leaves the mirror at -1 for a joint that has no mirror image in the list.
void PairMirrors(const Anatomy& anatomy, std::span<MovingJoint> joints) {
  for (MovingJoint& joint : joints) {
    const SourceJoint& source = anatomy[joint];
    // An axis of rotation mirrors the other way round from a point.
    const Vector3d axis = -Mirrored(source.axis);
    const auto miss = [&](const MovingJoint& other) {
      return (anatomy[other].anchor_m - Mirrored(source.anchor_m)).norm() / anatomy.leg_m + 1 -
             std::abs(anatomy[other].axis.dot(axis));
    };
    const auto twin = std::ranges::min_element(joints, {}, miss);
    if (miss(*twin) > 0.1) continue;
    joint.mirror = static_cast<int>(twin - joints.begin());
    joint.mirror_sign = anatomy[*twin].axis.dot(axis) > 0 ? 1 : -1;
    if (joint.role == v1::JOINT_ROLE_OTHER && &*twin != &joint)
      joint.side = source.anchor_m.y() > 0 ? v1::SIDE_LEFT : v1::SIDE_RIGHT;
  }
}

void FindSole(int leg, Anatomy* anatomy) {
  const Description& body = anatomy->body;
  const Vector3d ankle_m = (*anatomy)[anatomy->Find(leg, v1::JOINT_ROLE_ANKLE_PITCH)].anchor_m;
  const double reach_m =
      ((*anatomy)[anatomy->Find(leg, v1::JOINT_ROLE_HIP_PITCH)].anchor_m - ankle_m).norm();
  Eigen::AlignedBox3d& sole = anatomy->soles_m[leg];
  for (const auto kind : {&Link::collision_points_m, &Link::visual_points_m}) {
    std::vector<Vector3d> points;
    for (int i = 0; std::cmp_less(i, body.links.size()); ++i) {
      if (body.IsUnder(i, anatomy->feet[leg]))
        std::ranges::copy(body.links[i].*kind, std::back_inserter(points));
    }
    if (points.empty()) continue;
    const double floor_m =
        std::ranges::min(points, {}, [](const Vector3d& point) { return point.z(); }).z();
    sole.setEmpty();
    for (const Vector3d& point : points) {
      if (point.z() < floor_m + 0.01 * reach_m)
        sole.extend(Vector3d(point.x(), point.y(), floor_m));
    }
    // A single line of contact gets a little width.
    const Vector3d half_width(0, 0.01 * reach_m, 0), centre = sole.center();
    sole.extend(centre + half_width).extend(centre - half_width);
    if (sole.sizes().x() > 0.05 * reach_m) return;
  }
  const Vector3d foot_m = body.links[anatomy->feet[leg]].joints.back().anchor_m;
  sole = {foot_m + reach_m * Vector3d(-0.09, -0.05, -0.08),
          foot_m + reach_m * Vector3d(0.19, 0.05, -0.08)};
  if (leg == 0)
    anatomy->body.notes.emplace_back(
        "THE FEET HAVE NO READABLE SHAPE, so the soles are a guess: measure them, and correct the "
        "spheres in robot.xml");
}

void FaceForward(std::array<Leg, 2>* legs, Anatomy* anatomy) {
  Description& body = anatomy->body;
  body.Move(0, 0, Isometry3d(Eigen::Translation3d(-body.links[0].origin_m)));
  const auto across = [&] {
    return Vector3d((*anatomy)[(*legs)[0].back()].anchor_m -
                    (*anatomy)[(*legs)[1].back()].anchor_m);
  };
  if (std::abs(across().x()) > std::abs(across().y())) {
    // Feet reach further forward than back.
    const Link& foot = body.links[(*legs)[0].back().link];
    const double quarter_rad =
        (foot.com_m.y() > foot.joints.back().anchor_m.y() ? -1 : 1) * kTwoPi / 4;
    body.Move(0, 0, Isometry3d(Eigen::AngleAxisd(quarter_rad, Vector3d::UnitZ())));
    body.notes.emplace_back(
        "turned the robot to face x: give IMU readings with x forward and z up");
  }
  if (across().y() < 0) std::swap((*legs)[0], (*legs)[1]);
  const double middle_m = (*anatomy)[(*legs)[0].back()].anchor_m.y() - across().y() / 2;
  if (std::abs(middle_m) > 0.005)
    body.Move(0, 0, Isometry3d(Eigen::Translation3d(0, -middle_m, 0)));
}

absl::Status KeepOrFreeze(std::span<const std::string> keep, Anatomy* anatomy) {
  Description& body = anatomy->body;
  std::vector<std::string> others;
  for (int i = 0; std::cmp_less(i, body.links.size()); ++i) {
    for (size_t j = 0; j < body.links[i].joints.size(); ++j) {
      const SourceJoint& joint = body.links[i].joints[j];
      if (!joint.hinge || std::ranges::any_of(anatomy->joints, [&](const MovingJoint& leg) {
            return &(*anatomy)[leg] == &joint;
          }))
        continue;
      others.push_back(joint.name);
      body.SetAngle(i, j, joint.Clamp(joint.angle_rad));
      if (std::ranges::count(keep, joint.name) > 0) {
        anatomy->joints.push_back({i, j});
      } else if (!joint.coupled) {
        anatomy->held.push_back({i, j});
      }
    }
  }
  for (const std::string& name : keep) {
    if (std::ranges::count(others, name) == 0)
      return Invalid("--keep: ", Unknown("joint outside the legs", name, others));
  }
  return absl::OkStatus();
}

void WeldExcess(Anatomy* anatomy) {
  std::vector<MovingJoint>& held = anatomy->held;
  if (anatomy->joints.size() + held.size() <= kMaxJoints) return;
  while (anatomy->joints.size() + held.size() > kMaxJoints && !held.empty()) {
    // Of equally weak joints, the one furthest out goes first.
    const auto weakest = std::ranges::min_element(
        held.rbegin(), held.rend(), {},
        [&](const MovingJoint& joint) { return (*anatomy)[joint].torque_nm; });
    held.erase(std::next(weakest).base());
  }
  anatomy->body.notes.push_back(absl::StrCat(
      "a policy lists at most ", kMaxJoints,
      " joints, so the weakest ones are welded in the model, and left for you to hold"));
}

}  // namespace

int Anatomy::GroupOf(int link) const {
  while (link > 0 && std::ranges::count(joints, link, &MovingJoint::link) == 0 &&
         std::ranges::count(held, link, &MovingJoint::link) == 0)
    link = body.links[link].parent;
  return link;
}

bool Anatomy::IsInFoot(int link) const {
  return body.IsUnder(link, feet[0]) || body.IsUnder(link, feet[1]);
}

const MovingJoint& Anatomy::Find(int leg, v1::JointRole role) const {
  return *std::ranges::find_if(joints, [&](const MovingJoint& joint) {
    return joint.role == role && joint.side == (leg == 0 ? v1::SIDE_LEFT : v1::SIDE_RIGHT);
  });
}

absl::StatusOr<Anatomy> Analyze(Description description, std::span<const std::string> keep) {
  Anatomy anatomy;
  anatomy.body = std::move(description);
  for (Link& link : anatomy.body.links) {
    anatomy.mass_kg += link.mass_kg;
    if (link.mass_kg == 0 || IsPossible(link.inertia)) continue;
    link.inertia = MendInertia(link.inertia, link.mass_kg);
    anatomy.body.notes.push_back("mended the impossible inertia of " + link.name);
  }
  if (anatomy.mass_kg < 0.01)
    return Invalid("the links have no mass: give them <inertial> elements");
  ABSL_ASSIGN_OR_RETURN(auto legs, FindLegs(anatomy.body));
  FaceForward(&legs, &anatomy);
  for (int leg = 0; leg < 2; ++leg) {
    ABSL_RETURN_IF_ERROR(
        AssignRoles(anatomy, leg == 0 ? v1::SIDE_LEFT : v1::SIDE_RIGHT, &legs[leg]));
    std::ranges::copy(legs[leg], std::back_inserter(anatomy.joints));
    anatomy.feet[leg] = legs[leg].back().link;
    FindSole(leg, &anatomy);
  }
  for (Link& link : anatomy.body.links) link.collision_points_m = link.visual_points_m = {};
  anatomy.leg_m = anatomy[anatomy.Find(0, v1::JOINT_ROLE_HIP_PITCH)].anchor_m.z() -
                  anatomy.soles_m[0].min().z();
  if (anatomy.leg_m < 0.05 || anatomy.leg_m > 5) {
    return Invalid("the legs are ", anatomy.leg_m, " m long. Are lengths in metres, with z up?");
  }
  ABSL_RETURN_IF_ERROR(KeepOrFreeze(keep, &anatomy));
  WeldExcess(&anatomy);
  PairMirrors(anatomy, anatomy.joints);
  PairMirrors(anatomy, anatomy.held);
  Diagnostics diagnostics;
  for (const MovingJoint& joint : anatomy.joints) {
    if (joint.mirror < 0)
      diagnostics.AddAt("joint", Quoted(anatomy[joint].name),
                        "no moving joint is its mirror image");
  }
  ABSL_RETURN_IF_ERROR(diagnostics.ToStatus());
  AssignUpperBodyRoles(&anatomy);
  return anatomy;
}

}  // namespace stride
