#include "actor/import/description.h"

#include <regex>

namespace stride {

void Lump::Add(double added_kg, const Vector3d& at_m, const Matrix3d& added_inertia) {
  if (added_kg <= 0) return;
  const Vector3d arm_m = at_m - com_m;
  const double share = added_kg / (mass_kg + added_kg);
  inertia +=
      added_inertia +
      mass_kg * share * (arm_m.squaredNorm() * Matrix3d::Identity() - arm_m * arm_m.transpose());
  com_m += share * arm_m;
  mass_kg += added_kg;
}

bool Description::IsUnder(int link, int ancestor) const {
  while (link > ancestor) link = links[link].parent;
  return link == ancestor;
}

std::vector<int> Description::Subtree(int top) const {
  std::vector<int> subtree{top};
  for (int link = top + 1; link < size() && links[link].parent >= top; ++link)
    subtree.push_back(link);
  return subtree;
}

Lump Description::Carried(int top) const {
  Lump lump{.com_m = links[top].com_m};
  for (const int link : Subtree(top)) lump.Add(links[link]);
  return lump;
}

int Description::GroupOf(int link) const {
  while (link > 0 && !(links[link].joint && joint(link).Moves())) link = links[link].parent;
  return link;
}

std::vector<int> Description::MovingJoints() const {
  std::vector<int> moving;
  for (int link = 1; link < size(); ++link) {
    if (links[link].joint && joint(link).Moves()) moving.push_back(link);
  }
  return moving;
}

std::vector<int> Description::JointsOn(int group) const {
  std::vector<int> joints = MovingJoints();
  std::erase_if(joints, [&](int link) { return GroupOf(links[link].parent) != group; });
  return joints;
}

void Description::Move(int top, const Isometry3d& motion) {
  for (const int index : Subtree(top)) {
    Link& link = links[index];
    if (link.joint) {
      link.joint->anchor_m = motion * link.joint->anchor_m;
      link.joint->axis = motion.linear() * link.joint->axis;
    }
    link.frame = motion * link.frame;
    link.com_m = motion * link.com_m;
    link.inertia = motion.linear() * link.inertia * motion.linear().transpose();
  }
}

void Description::SetAngle(int link, double angle_rad) {
  SourceJoint& hinge = joint(link);
  const Eigen::AngleAxisd turn(angle_rad - std::exchange(hinge.angle_rad, angle_rad), hinge.axis);
  Move(link, Eigen::Translation3d(hinge.anchor_m) * turn * Eigen::Translation3d(-hinge.anchor_m));
}

void Description::SetAngleOfPair(int link, double angle_rad, double margin_rad) {
  const auto within = [&](const SourceJoint& hinge, double turn_rad) {
    if (!hinge.range_rad) return turn_rad;
    const auto [lower, upper] = *hinge.range_rad;
    const double margin = std::min(margin_rad, (upper - lower) / 4);
    return std::clamp(hinge.angle_rad + turn_rad, lower + margin, upper - margin) - hinge.angle_rad;
  };
  const SourceJoint& own = joint(link);
  const bool paired = own.mirror >= 0 && own.mirror != link;
  double turn_rad = angle_rad - own.angle_rad;
  if (paired) turn_rad = own.mirror_sign * within(joint(own.mirror), own.mirror_sign * turn_rad);
  turn_rad = within(own, turn_rad);
  if (paired)
    SetAngle(own.mirror,
             joint(own.mirror).angle_rad + within(joint(own.mirror), own.mirror_sign * turn_rad));
  SetAngle(link, own.angle_rad + turn_rad);
}

bool IsNamedImu(std::string_view name) {
  static const std::regex kImu("(^|[^a-zA-Z])(imu|IMU)|Imu");
  return name.size() < 200 && std::regex_search(name.begin(), name.end(), kImu);
}

std::string Listed(std::span<const std::string> names) {
  constexpr size_t kMost = 12;
  if (names.size() <= kMost) return absl::StrJoin(names, ", ");
  return absl::StrCat(absl::StrJoin(names.first(kMost), ", "), " and ", names.size() - kMost,
                      " more");
}

bool IsPossible(const Matrix3d& inertia) {
  const Vector3d moments = Eigen::SelfAdjointEigenSolver<Matrix3d>(inertia).eigenvalues();
  return moments[0] > 1e-12 && moments[0] + moments[1] >= moments[2];
}

Matrix3d MendInertia(const Matrix3d& inertia, double mass_kg) {
  constexpr double kSmallestRadiusM = 0.01;
  const Eigen::SelfAdjointEigenSolver<Matrix3d> solver(inertia);
  Vector3d moments = solver.eigenvalues().cwiseMax(mass_kg * Square(kSmallestRadiusM));
  moments.head<2>().array() += std::max(0.0, 1.001 * moments[2] - moments[0] - moments[1]) / 2;
  return solver.eigenvectors() * moments.asDiagonal() * solver.eigenvectors().transpose();
}

}  // namespace stride
