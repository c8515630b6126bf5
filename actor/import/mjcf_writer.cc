#include "actor/import/mjcf_writer.h"

#include <tinyxml2.h>

#include "absl/strings/str_format.h"
#include "actor/import/robot_file.h"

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

class MjcfWriter {
 public:
  MjcfWriter(const Anatomy& anatomy, const v1::Robot& robot)
      : anatomy_(anatomy), body_(anatomy.body), robot_(robot) {
    for (int link = 0; link < body_.size(); ++link) groups_[body_.GroupOf(link)].push_back(link);
  }

  std::string Write() {
    xml_.PushComment(
        " Written by `stride import`. Masses, inertias and joints are the maker's figures; the "
        "shapes are not. It is drawn in its rest pose, whose angles are the joints' `ref`. ");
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

  std::string NameOf(int group) const {
    return body_.links[group == 0 ? anatomy_.base : group].name;
  }

  // The leg whose foot this is, or -1.
  int LegOf(int group) const {
    return group == anatomy_.foot(0) ? 0 : group == anatomy_.foot(1) ? 1 : -1;
  }

  // A point foot's frame is at its ball, since rewards take that for where the foot is.
  Vector3d OriginOf(int group) const {
    if (const int leg = LegOf(group); leg >= 0 && anatomy_.soles[leg].IsPoint())
      return body_.links[group].frame * anatomy_.soles[leg].CentreM();
    return group == 0 ? Vector3d::Zero() : body_.joint(group).anchor_m;
  }

  Lump LumpOf(int group) const {
    Lump lump{.com_m = OriginOf(group)};
    for (const int link : groups_.at(group)) lump.Add(body_.links[link]);
    return lump;
  }

  void WriteInertial(int group) {
    auto [mass_kg, com_m, m] = LumpOf(group);
    // A moving link must weigh something, which the root gives up.
    mass_kg = std::max(mass_kg, kLightestKg);
    for (const auto& [other, members] : groups_)
      mass_kg -= group == 0 && other != 0 && mass_kg > 2 * kLightestKg
                     ? std::max(0.0, kLightestKg - LumpOf(other).mass_kg)
                     : 0;
    if (!IsPossible(m - 1e-8 * Matrix3d::Identity())) m = MendInertia(m, mass_kg);
    Leaf("inertial",
         {{"pos", Words(Vector3d(com_m - OriginOf(group)))},
          {"mass", Word(mass_kg)},
          {"fullinertia",
           Words(std::array{m(0, 0), m(1, 1), m(2, 2), m(0, 1), m(0, 2), m(1, 2)}, 9)}});
  }

  void WriteJoint(const SourceJoint& joint, const Vector3d& origin_m) {
    Attributes attributes{{"name", joint.name}, {"axis", Words(joint.axis)}};
    if (joint.anchor_m != origin_m)
      attributes.emplace_back("pos", Words(Vector3d(joint.anchor_m - origin_m)));
    if (joint.range_rad)
      attributes.emplace_back("range",
                              Words(std::array{joint.range_rad->first, joint.range_rad->second}));
    for (const auto& [key, value] :
         {std::pair{"ref", joint.angle_rad},
          {"armature", joint.armature},
          {"frictionloss", joint.friction_nm},
          {"damping", joint.damping},
          {"stiffness", joint.spring_nm_rad},
          {"springref", joint.spring_nm_rad != 0 ? joint.spring_rest_rad : 0}}) {
      if (Word(value) != "0") attributes.emplace_back(key, Word(value));
    }
    Leaf("joint", attributes);
  }

  // For each heavy link, the solid ellipsoid with its inertia.
  void WriteEllipsoids(int group) {
    for (const int i : groups_.at(group)) {
      const Link& link = body_.links[i];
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

  void WriteFoot(int leg) {
    const int foot = anatomy_.foot(leg);
    const Sole& sole = anatomy_.soles[leg];
    const Isometry3d place = Eigen::Translation3d(-OriginOf(foot)) * body_.links[foot].frame;
    const v1::Side side = body_.joint(foot).side;
    if (sole.IsPoint()) {
      Leaf("geom", {{"size", Word(sole.radius_m)}, {"rgba", kDark}});
      const Vector3d knee_m = body_.joint(foot).anchor_m - OriginOf(foot);
      return WriteCapsule(side, knee_m, 2 * LimbRadiusM() * knee_m.normalized());
    }
    const double radius_m = std::round(7 * anatomy_.leg_m + 0.5) / 1000,
                 half_m = 0.016 * anatomy_.leg_m;
    const Vector3d up = place.linear() * sole.up;
    Leaf("geom",
         Limb(side,
              {{"type", "box"},
               {"pos", Words(Vector3d(place * sole.CentreM() + (2 * radius_m + half_m) * up), 4)},
               {"size", Words(std::array{sole.size_m.x() / 2, sole.size_m.y() / 2, half_m}, 4)},
               {"zaxis", Words(up, 4)},
               {"rgba", kDark}}));
    std::vector<Vector3d> centres_m;
    centres_m.reserve(sole.corners_m.size());
    for (const Vector3d& corner_m : sole.corners_m)
      centres_m.emplace_back(place * corner_m + radius_m * up);
    const Vector3d middle_m = place * sole.CentreM();
    std::ranges::sort(centres_m, {}, [&](const Vector3d& at_m) {
      return 2 * (at_m.y() > middle_m.y()) + (at_m.x() > middle_m.x());
    });
    for (const Vector3d& centre_m : centres_m)
      Leaf("geom", {{"size", Word(radius_m)}, {"pos", Words(centre_m, 4)}});
  }

  double LimbRadiusM() const {
    return std::min(0.06 * anatomy_.leg_m, 0.45 * std::abs(anatomy_.SoleM(0).y()));
  }

  void WriteCapsule(v1::Side side, const Vector3d& from_m, const Vector3d& to_m) {
    if ((to_m - from_m).norm() < LimbRadiusM()) return;
    Leaf("geom", Limb(side, {{"type", "capsule"},
                             {"fromto", Words(from_m, 3) + " " + Words(to_m, 3)},
                             {"size", Words(std::array{LimbRadiusM()}, 3)}}));
  }

  void WriteShapes(int group) {
    if (LegOf(group) >= 0) return WriteFoot(LegOf(group));
    if (!anatomy_.IsInLeg(group)) return WriteEllipsoids(group);
    const SourceJoint& joint = body_.joint(group);
    // The foot's sole is rigid, and reaches under the toes.
    if (joint.use != SourceJoint::Use::kDriven || joint.role == v1::JOINT_ROLE_ANKLE_PITCH ||
        joint.role == v1::JOINT_ROLE_ANKLE_ROLL)
      return;
    for (const int child : body_.JointsOn(group)) {
      Vector3d end_m = body_.joint(child).anchor_m;
      // Well clear of the ground, even with the ankle bent.
      end_m.z() = std::max(end_m.z(), anatomy_.SoleM(0).z() + 2 * LimbRadiusM());
      WriteCapsule(joint.side, Vector3d::Zero(), end_m - joint.anchor_m);
    }
  }

  void WriteBody(int group, const Vector3d& parent_origin_m) {
    const Vector3d position_m = group == 0 ? Vector3d(0, 0, -anatomy_.SoleM(0).z())
                                           : Vector3d(OriginOf(group) - parent_origin_m);
    Open("body", {{"name", NameOf(group)}, {"pos", Words(position_m)}});
    WriteInertial(group);
    if (group == 0) Leaf("freejoint", {});
    if (group != 0) WriteJoint(body_.joint(group), OriginOf(group));
    if (robot_.has_imu_site() && body_.GroupOf(anatomy_.imu.link) == group) {
      const Eigen::Quaterniond turn(BaseFromImu(anatomy_));
      Leaf("site", {{"name", anatomy_.imu.name},
                    {"quat", Words(std::array{turn.w(), turn.x(), turn.y(), turn.z()})}});
    }
    WriteShapes(group);
    // The legs first, so that the file's own order does not matter to them.
    std::vector<int> children = body_.JointsOn(group);
    std::ranges::stable_sort(children, {}, [&](int child) {
      return std::pair(!anatomy_.IsInLeg(child), body_.joint(child).side);
    });
    for (const int child : children) WriteBody(child, OriginOf(group));
    xml_.CloseElement();
  }

  const Anatomy& anatomy_;
  const Description& body_;
  const v1::Robot& robot_;
  std::map<int, std::vector<int>> groups_;
  tinyxml2::XMLPrinter xml_;
};

}  // namespace

std::string WriteMjcf(const Anatomy& anatomy, const v1::Robot& robot) {
  return MjcfWriter(anatomy, robot).Write();
}

}  // namespace stride
