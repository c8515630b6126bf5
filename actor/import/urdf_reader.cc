#include "actor/import/urdf_reader.h"

#include <map>
#include <ranges>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "actor/import/shapes.h"
#include "actor/model/model_file.h"

namespace stride {

namespace {

using Element = tinyxml2::XMLElement;
constexpr size_t kMaxLinks = 2000;

std::vector<const Element*> Children(const Element* parent, const char* name) {
  std::vector<const Element*> children;
  for (const Element* child = parent->FirstChildElement(name); child != nullptr;
       child = child->NextSiblingElement(name)) {
    children.push_back(child);
  }
  return children;
}

std::string Text(const Element* element, const char* attribute) {
  const char* text = element != nullptr ? element->Attribute(attribute) : nullptr;
  return text != nullptr ? text : "";
}

class Reader {
 public:
  explicit Reader(Path path) : path_(std::move(path)) {}

  absl::StatusOr<Description> Read(const Element* robot) {
    description_.name = Text(robot, "name");
    for (const Element* link : Children(robot, "link")) {
      if (Text(link, "name").empty() || !links_.emplace(Text(link, "name"), link).second)
        Fail(link, "its name is missing or repeated");
    }
    if (links_.size() > kMaxLinks)
      return Invalid(path_.string(), ": more than ", kMaxLinks, " links");
    std::map<std::string, const Element*> roots = links_;
    for (const Element* joint : Children(robot, "joint")) {
      const std::string parent = Text(joint->FirstChildElement("parent"), "link"),
                        child = Text(joint->FirstChildElement("child"), "link");
      if (!links_.contains(parent) || !links_.contains(child)) {
        Fail(joint, "there is no link " + Quoted(links_.contains(parent) ? child : parent));
      } else if (roots.erase(child) == 0) {
        Fail(joint, absl::StrCat("it closes a loop at ", Quoted(child), ". ", kOpenChainAdvice));
      } else {
        joints_from_.emplace(parent, joint);
      }
    }
    std::erase_if(roots, [&](const auto& root) { return !joints_from_.contains(root.first); });
    if (roots.size() != 1 && diagnostics_.empty()) {
      Fail(robot, absl::StrCat("its links must form one tree, but the roots are [",
                               absl::StrJoin(std::views::keys(roots), ", "), "]"));
    }
    for (const auto& [name, link] : roots) AddLink(link, -1, Isometry3d::Identity(), {});
    ABSL_RETURN_IF_ERROR(diagnostics_.ToStatus());
    return std::move(description_);
  }

 private:
  void Fail(const Element* element, const std::string& cause) {
    diagnostics_.AddAt(
        absl::StrCat(path_.string(), ":", element->GetLineNum()),
        absl::StrCat("<", element->Name(), ">",
                     element->Attribute("name") ? " " + Quoted(Text(element, "name")) : ""),
        cause);
  }

  template <int kCount>
  Eigen::Matrix<double, kCount, 1> Numbers(const Element* element, const char* attribute,
                                           Eigen::Matrix<double, kCount, 1> values) {
    const std::string text = Text(element, attribute);
    const std::vector<std::string_view> words =
        absl::StrSplit(text, absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
    if (words.empty()) return values;
    bool ok = words.size() == kCount;
    for (int i = 0; ok && i < kCount; ++i)
      ok = absl::SimpleAtod(words[i], &values[i]) && std::isfinite(values[i]);
    if (!ok)
      Fail(element, absl::StrCat(attribute, " must be ", kCount == 1 ? "a number" : "three numbers",
                                 ", but is ", Quoted(text)));
    return values;
  }
  double Number(const Element* element, const char* attribute) {
    return Numbers<1>(element, attribute, Eigen::Matrix<double, 1, 1>(0))[0];
  }

  Isometry3d Origin(const Element* owner) {
    const Element* origin = owner->FirstChildElement("origin");
    const Vector3d rpy = Numbers<3>(origin, "rpy", Vector3d::Zero());
    return Eigen::Translation3d(Numbers<3>(origin, "xyz", Vector3d::Zero())) *
           Eigen::AngleAxisd(rpy[2], Vector3d::UnitZ()) *
           Eigen::AngleAxisd(rpy[1], Vector3d::UnitY()) *
           Eigen::AngleAxisd(rpy[0], Vector3d::UnitX());
  }

  void AddShape(const Element* owner, const Isometry3d& root_from_link, bool collides, Link* link) {
    const Element* geometry = owner->FirstChildElement("geometry");
    const Element* shape = geometry != nullptr ? geometry->FirstChildElement() : nullptr;
    if (shape == nullptr) return;
    const Isometry3d pose = root_from_link * Origin(owner);
    const std::string_view kind = shape->Name();
    if (kind == "mesh") {
      const auto points = MeshPoints(FindMesh(path_, Text(shape, "filename")),
                                     Numbers<3>(shape, "scale", Vector3d::Ones()));
      if (points) return link->AddShape(*points, pose, collides);
      ++description_.unreadable_meshes;
      return;
    }
    const int type = kind == "box"       ? mjGEOM_BOX
                     : kind == "sphere"  ? mjGEOM_SPHERE
                     : kind == "capsule" ? mjGEOM_CAPSULE
                                         : mjGEOM_CYLINDER;
    const Vector3d size_m = type == mjGEOM_BOX
                                ? Vector3d(Numbers<3>(shape, "size", Vector3d::Zero()) / 2)
                                : Vector3d(Number(shape, "radius"), Number(shape, "length") / 2, 0);
    link->AddShape(PrimitivePoints(type, size_m, pose.linear()), pose, collides);
  }

  std::vector<SourceJoint> ReadJoint(const Element* element, const Isometry3d& pose) {
    const std::string type = Text(element, "type");
    if (type == "fixed" || type == "floating") return {};
    if (type != "revolute" && type != "continuous" && type != "prismatic" && type != "planar") {
      Fail(element, Unknown("type", type,
                            std::array{"revolute", "continuous", "prismatic", "planar", "fixed",
                                       "floating"}));
    }
    const Element *limit = element->FirstChildElement("limit"),
                  *dynamics = element->FirstChildElement("dynamics");
    const Vector3d axis = Numbers<3>(element->FirstChildElement("axis"), "xyz", Vector3d::UnitX());
    SourceJoint joint{.name = Text(element, "name"),
                      .hinge = type == "revolute" || type == "continuous",
                      .coupled = element->FirstChildElement("mimic") != nullptr,
                      .anchor_m = pose.translation(),
                      .axis = pose.linear() * axis.normalized(),
                      .torque_nm = Number(limit, "effort"),
                      .speed_rad_s = Number(limit, "velocity"),
                      .friction_nm = Number(dynamics, "friction"),
                      .damping = Number(dynamics, "damping")};
    const double lower = Number(limit, "lower"), upper = Number(limit, "upper");
    if (type != "continuous" && lower < upper) joint.range_rad = {lower, upper};
    if (lower > upper) Fail(element, "its lower limit is above its upper");
    if (axis.norm() == 0) Fail(element, "its axis is zero");
    return {joint};
  }

  void AddLink(const Element* element, int parent, const Isometry3d& pose,
               std::vector<SourceJoint> joints) {
    Link link{.name = Text(element, "name"),
              .parent = parent,
              .joints = std::move(joints),
              .origin_m = pose.translation()};
    if (const Element* inertial = element->FirstChildElement("inertial")) {
      const Isometry3d frame = pose * Origin(inertial);
      const auto at = [&](const char* entry) {
        return Number(inertial->FirstChildElement("inertia"), entry);
      };
      const double xy = at("ixy"), xz = at("ixz"), yz = at("iyz");
      const Matrix3d inertia{{at("ixx"), xy, xz}, {xy, at("iyy"), yz}, {xz, yz, at("izz")}};
      link.mass_kg = Number(inertial->FirstChildElement("mass"), "value");
      link.com_m = frame.translation();
      link.inertia = frame.linear() * inertia * frame.linear().transpose();
      if (link.mass_kg < 0) Fail(element, "its mass is negative");
    }
    for (const Element* shape : Children(element, "collision")) AddShape(shape, pose, true, &link);
    for (const Element* shape : Children(element, "visual")) AddShape(shape, pose, false, &link);
    const auto [first, last] = joints_from_.equal_range(link.name);
    // A massless root with one child is the world, or a marker.
    const bool stand = parent < 0 && link.mass_kg == 0 && std::distance(first, last) == 1;
    if (!stand) description_.links.push_back(std::move(link));
    const int index = static_cast<int>(description_.links.size()) - 1;
    for (auto entry = first; entry != last; ++entry) {
      const Isometry3d child_pose = pose * Origin(entry->second);
      AddLink(links_.at(Text(entry->second->FirstChildElement("child"), "link")),
              stand ? -1 : index, child_pose,
              stand ? std::vector<SourceJoint>() : ReadJoint(entry->second, child_pose));
    }
  }

  const Path path_;
  Diagnostics diagnostics_;
  Description description_;
  std::map<std::string, const Element*> links_;
  std::multimap<std::string, const Element*> joints_from_;
};

}  // namespace

absl::StatusOr<Description> ReadUrdf(const Path& path, const tinyxml2::XMLElement& robot) {
  return Reader(path).Read(&robot);
}

}  // namespace stride
