#include "actor/import/mjcf_writer.h"

#include <tinyxml2.h>

#include "absl/strings/str_format.h"
#include "common/base/geometry.h"

namespace stride {

namespace {

constexpr double kLightestKg = 1e-3;
constexpr char kDark[] = "0.2 0.22 0.26 1";

std::string Words(const auto& numbers, int decimals = 6) {
  const double scale = std::pow(10, decimals);
  return absl::StrJoin(numbers, " ", [&](std::string* out, double value) {
    absl::StrAppendFormat(out, "%.9g", std::round(value * scale) / scale + 0.0);
  });
}
std::string Word(double number) { return Words(std::array{number}); }

class Writer {
 public:
  explicit Writer(const Anatomy& anatomy) : anatomy_(anatomy), links_(anatomy.body.links) {
    for (int i = 0; std::cmp_less(i, links_.size()); ++i) groups_[anatomy.GroupOf(i)].push_back(i);
    for (const auto* list : {&anatomy.joints, &anatomy.held})
      std::ranges::copy(*list, std::back_inserter(hinges_));
  }

  std::string Write() {
    xml_.PushComment(
        " Written by `stride import`. Masses, inertias and joints are the maker's figures; the "
        "shapes are not. ");
    Open("mujoco", {{"model", anatomy_.body.name}});
    Leaf("compiler", {{"angle", "radian"}});
    Open("default", {});
    Leaf("geom", {{"rgba", "0.88 0.89 0.91 1"}, {"contype", "1"}, {"conaffinity", "0"}});
    xml_.CloseElement();
    Open("worldbody", {});
    WriteBody(0, Vector3d::Zero());
    xml_.CloseElement();
    xml_.CloseElement();
    return xml_.CStr();
  }

 private:
  using Attributes = std::vector<std::pair<const char*, std::string>>;

  void Open(const char* name, const Attributes& attributes) {
    xml_.OpenElement(name);
    for (const auto& [key, value] : attributes) xml_.PushAttribute(key, value.c_str());
  }
  void Leaf(const char* name, const Attributes& attributes) {
    Open(name, attributes);
    xml_.CloseElement();
  }

  Vector3d OriginOf(int group) const {
    return group == 0 ? Vector3d::Zero() : links_[group].joints.back().anchor_m;
  }

  double MassOf(int group) const {
    double mass_kg = 0;
    for (const int i : groups_.at(group)) mass_kg += links_[i].mass_kg;
    return mass_kg;
  }

  void WriteInertial(int group) {
    // A moving link must weigh something, which the root gives up.
    double mass_kg = std::max(MassOf(group), kLightestKg);
    for (const auto& [other, members] : groups_)
      mass_kg -= group == 0 && other != 0 ? std::max(0.0, kLightestKg - MassOf(other)) : 0;
    Vector3d com_m = OriginOf(group);
    for (const int i : groups_.at(group))
      com_m += links_[i].mass_kg / mass_kg * (links_[i].com_m - OriginOf(group));
    Matrix3d m = Matrix3d::Zero();
    for (const int i : groups_.at(group)) {
      const Vector3d arm = links_[i].com_m - com_m;
      if (links_[i].mass_kg > 0)
        m += links_[i].inertia +
             links_[i].mass_kg * (arm.squaredNorm() * Matrix3d::Identity() - arm * arm.transpose());
    }
    if (!IsPossible(m - 1e-8 * Matrix3d::Identity())) m = MendInertia(m, mass_kg);
    Leaf("inertial",
         {{"pos", Words(Vector3d(com_m - OriginOf(group)))},
          {"mass", Word(mass_kg)},
          {"fullinertia",
           Words(std::array{m(0, 0), m(1, 1), m(2, 2), m(0, 1), m(0, 2), m(1, 2)}, 9)}});
  }

  void WriteJoint(const SourceJoint& joint, const Vector3d& origin_m) {
    Attributes attributes{{"name", joint.name}, {"axis", Words(joint.axis)}};
    if (!joint.anchor_m.isApprox(origin_m))
      attributes.emplace_back("pos", Words(Vector3d(joint.anchor_m - origin_m)));
    if (joint.range_rad)
      attributes.emplace_back("range",
                              Words(std::array{joint.range_rad->first, joint.range_rad->second}));
    for (const auto& [key, value] : {std::pair{"ref", joint.angle_rad},
                                     {"armature", joint.armature},
                                     {"frictionloss", joint.friction_nm},
                                     {"damping", joint.damping > 0.01 ? joint.damping : 0}}) {
      if (value != 0) attributes.emplace_back(key, Word(value));
    }
    Leaf("joint", attributes);
  }

  // For each heavy link, the solid ellipsoid with its inertia.
  void WriteEllipsoids(int group) {
    for (const int i : groups_.at(group)) {
      const Link& link = links_[i];
      if (link.mass_kg < 0.012 * anatomy_.mass_kg) continue;
      const Eigen::SelfAdjointEigenSolver<Matrix3d> solver(link.inertia);
      const Vector3d moments = solver.eigenvalues();
      const Vector3d radii_m = ((moments.sum() - 2 * moments.array()) * 2.5 / link.mass_kg)
                                   .max(0)
                                   .sqrt()
                                   .max(0.03 * anatomy_.leg_m)
                                   .min(0.35 * anatomy_.leg_m);
      const Eigen::Quaterniond turn(
          Matrix3d(solver.eigenvectors() * solver.eigenvectors().determinant()));
      Leaf("geom", {{"type", "ellipsoid"},
                    {"pos", Words(Vector3d(link.com_m - OriginOf(group)), 3)},
                    {"size", Words(radii_m, 3)},
                    {"quat", Words(std::array{turn.w(), turn.x(), turn.y(), turn.z()}, 3)}});
    }
  }

  // Thighs, shins and feet can hit those of the other leg.
  static Attributes Limb(v1::Side side, Attributes attributes) {
    attributes.emplace_back("contype", side == v1::SIDE_LEFT ? "2" : "4");
    attributes.emplace_back("conaffinity", side == v1::SIDE_LEFT ? "4" : "2");
    return attributes;
  }

  void WriteFoot(int leg, v1::Side side, const Vector3d& origin_m) {
    const Eigen::AlignedBox3d sole = anatomy_.soles_m[leg].translated(-origin_m);
    const double radius_m = std::round(7 * anatomy_.leg_m + 0.5) / 1000,
                 half_m = 0.016 * anatomy_.leg_m;
    Leaf("geom",
         Limb(side,
              {{"type", "box"},
               {"pos", Words(Vector3d(sole.center() + Vector3d(0, 0, 2 * radius_m + half_m)), 4)},
               {"size", Words(std::array{sole.sizes().x() / 2, sole.sizes().y() / 2, half_m}, 4)},
               {"rgba", kDark}}));
    for (const auto corner :
         {sole.BottomLeftFloor, sole.BottomRightFloor, sole.TopLeftFloor, sole.TopRightFloor}) {
      Leaf("geom", {{"size", Word(radius_m)},
                    {"pos", Words(Vector3d(sole.corner(corner) + Vector3d(0, 0, radius_m)), 4)}});
    }
  }

  void WriteShapes(int group, const MovingJoint* joint, std::span<const int> children) {
    const Vector3d origin_m = OriginOf(group);
    if (joint == nullptr || joint->role == v1::JOINT_ROLE_OTHER) {
      // The foot's sole is rigid, and reaches under the toes.
      if (!anatomy_.IsInFoot(group)) WriteEllipsoids(group);
      return;
    }
    const int leg = joint->side == v1::SIDE_RIGHT;
    if (group == anatomy_.feet[leg]) return WriteFoot(leg, joint->side, origin_m);
    const double radius_m =
        std::min(0.06 * anatomy_.leg_m, 0.45 * std::abs(anatomy_.soles_m[0].center().y()));
    for (const int child : children) {
      Vector3d end_m = OriginOf(child) - origin_m;
      // Well clear of the ground, even with the ankle bent.
      end_m.z() =
          std::max(end_m.z(), anatomy_.soles_m[leg].min().z() + 2 * radius_m - origin_m.z());
      if (end_m.norm() < radius_m || joint->role == v1::JOINT_ROLE_ANKLE_PITCH ||
          joint->role == v1::JOINT_ROLE_ANKLE_ROLL)
        continue;
      Leaf("geom", Limb(joint->side, {{"type", "capsule"},
                                      {"fromto", "0 0 0 " + Words(end_m, 3)},
                                      {"size", Words(std::array{radius_m}, 3)}}));
    }
  }

  void WriteBody(int group, const Vector3d& parent_origin_m) {
    const Vector3d origin_m = OriginOf(group);
    const Vector3d position_m = group == 0 ? Vector3d(0, 0, -anatomy_.soles_m[0].min().z())
                                           : Vector3d(origin_m - parent_origin_m);
    Open("body", {{"name", links_[group].name}, {"pos", Words(position_m)}});
    WriteInertial(group);
    if (group == 0) Leaf("freejoint", {});
    for (size_t index = 0; group != 0 && index < links_[group].joints.size(); ++index) {
      if (std::ranges::any_of(hinges_, [&](const MovingJoint& joint) {
            return joint.link == group && joint.index == index;
          }))
        WriteJoint(links_[group].joints[index], origin_m);
    }
    std::vector<int> children;
    for (const MovingJoint& joint : hinges_) {
      if (anatomy_.GroupOf(links_[joint.link].parent) == group &&
          std::ranges::count(children, joint.link) == 0)
        children.push_back(joint.link);
    }
    const MovingJoint* last_driven = nullptr;
    for (const MovingJoint& joint : anatomy_.joints) {
      if (joint.link == group) last_driven = &joint;
    }
    WriteShapes(group, last_driven, children);
    for (const int child : children) WriteBody(child, origin_m);
    xml_.CloseElement();
  }

  const Anatomy& anatomy_;
  const std::vector<Link>& links_;
  std::map<int, std::vector<int>> groups_;
  std::vector<MovingJoint> hinges_;
  tinyxml2::XMLPrinter xml_;
};

}  // namespace

std::string WriteMjcf(const Anatomy& anatomy) { return Writer(anatomy).Write(); }

}  // namespace stride
