#include "actor/import/urdf_reader.h"

#include <map>
#include <ranges>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "actor/import/shapes.h"
#include "actor/model/mesh_file.h"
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

// Without shapes, since a URDF's masses never come from them.
absl::StatusOr<std::shared_ptr<const mjModel>> MujocosReading(const Path& path) {
  ABSL_ASSIGN_OR_RETURN(const Owned<mjSpec> spec, ParseModelFile(path));
  for (const mjtObj type : {mjOBJ_GEOM, mjOBJ_MESH}) {
    for (mjsElement* element : ElementsOf(spec.get(), type)) mjs_delete(spec.get(), element);
  }
  spec->compiler.balanceinertia = 1;
  spec->compiler.boundmass = 1e-9;
  spec->compiler.boundinertia = 1e-12;
  return CompileModel(spec.get());
}

class Reader {
 public:
  explicit Reader(Path path) : path_(std::move(path)) {}

  absl::StatusOr<Description> Read(const Element* robot) {
    description_.name = Text(robot, "name");
    if (const Element* mujoco = robot->FirstChildElement("mujoco"))
      mesh_folder_ = Text(mujoco->FirstChildElement("compiler"), "meshdir");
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
    std::erase_if(roots, [&](const auto& root) {
      if (joints_from_.contains(root.first)) return false;
      if (const double mass_kg = MassOf(root.second); mass_kg > 0 && !joints_from_.empty())
        Fail(root.second, absl::StrCat("no joint attaches it, so its ", mass_kg,
                                       " kg would be lost; add a fixed joint, or remove it"));
      return true;
    });
    if (roots.size() != 1 && diagnostics_.empty()) {
      Fail(robot, absl::StrCat("its links must form one tree, but the roots are [",
                               absl::StrJoin(std::views::keys(roots), ", "), "]"));
    }
    for (const auto& [name, link] : roots) AddLink(link, -1, Isometry3d::Identity(), {});
    for (const auto& [name, link] : links_) {
      if (!reached_.contains(link) && joints_from_.contains(name) && diagnostics_.empty())
        Fail(link, "it is part of a ring of joints that nothing attaches to the robot");
    }
    ABSL_RETURN_IF_ERROR(diagnostics_.ToStatus());
    ReadExtensions(robot);
    description_.source = MujocosReading(path_);
    return std::move(description_);
  }

 private:
  std::string PlaceOf(const Element* element) const {
    return absl::StrCat(path_.string(), ":", element->GetLineNum());
  }

  void Fail(const Element* element, const std::string& cause) {
    diagnostics_.AddAt(
        PlaceOf(element),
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
      Fail(element, absl::StrCat(attribute, " must be ",
                                 kCount == 1 ? "a number" : absl::StrCat(kCount, " numbers"),
                                 ", but is ", Quoted(text)));
    return values;
  }
  double Number(const Element* element, const char* attribute) {
    return Numbers<1>(element, attribute, Eigen::Matrix<double, 1, 1>(0))[0];
  }
  double MassOf(const Element* link) {
    const Element* inertial = link->FirstChildElement("inertial");
    return inertial != nullptr ? Number(inertial->FirstChildElement("mass"), "value") : 0;
  }

  Isometry3d Origin(const Element* owner) {
    const Element* origin = owner->FirstChildElement("origin");
    if (!Text(origin, "quat_xyzw").empty()) {
      const Eigen::Quaterniond turn(Numbers<4>(origin, "quat_xyzw", Eigen::Vector4d::UnitW()));
      if (turn.norm() == 0 || !Text(origin, "rpy").empty())
        Fail(origin, "quat_xyzw must not be zero, nor stand beside rpy");
      return Eigen::Translation3d(Numbers<3>(origin, "xyz", Vector3d::Zero())) * turn.normalized();
    }
    const Vector3d rpy = Numbers<3>(origin, "rpy", Vector3d::Zero());
    return Eigen::Translation3d(Numbers<3>(origin, "xyz", Vector3d::Zero())) *
           Eigen::AngleAxisd(rpy[2], Vector3d::UnitZ()) *
           Eigen::AngleAxisd(rpy[1], Vector3d::UnitY()) *
           Eigen::AngleAxisd(rpy[0], Vector3d::UnitX());
  }

  void AddShape(const Element* owner, Link* link) {
    const Element* geometry = owner->FirstChildElement("geometry");
    const Element* element = geometry != nullptr ? geometry->FirstChildElement() : nullptr;
    if (element == nullptr) return;
    const std::string_view kind = element->Name();
    Shape shape;
    if (kind == "mesh") {
      shape.mesh_name = Text(element, "filename");
      shape.mesh = FindMesh(path_, shape.mesh_name, mesh_folder_);
    } else if (kind == "box") {
      shape = PrimitiveShape(mjGEOM_BOX, Numbers<3>(element, "size", Vector3d::Zero()) / 2);
    } else {
      shape = PrimitiveShape(kind == "sphere"    ? mjGEOM_SPHERE
                             : kind == "capsule" ? mjGEOM_CAPSULE
                                                 : mjGEOM_CYLINDER,
                             {Number(element, "radius"), Number(element, "length") / 2, 0});
    }
    shape.collides = std::string_view(owner->Name()) == "collision";
    shape.link_from_shape =
        Origin(owner) * Eigen::Scaling(Numbers<3>(element, "scale", Vector3d::Ones()));
    link->shapes.push_back(std::move(shape));
  }

  std::optional<SourceJoint> ReadJoint(const Element* element, const Isometry3d& pose) {
    const std::string type = Text(element, "type");
    if (type == "fixed") return std::nullopt;
    constexpr std::array kTypes{"revolute", "continuous", "prismatic",
                                "planar",   "fixed",      "floating"};
    if (std::ranges::count(kTypes, type) == 0) Fail(element, Unknown("type", type, kTypes));
    if (Text(element, "name").empty() || !joint_names_.insert(Text(element, "name")).second)
      Fail(element, "its name is missing or repeated");
    const Element *limit = element->FirstChildElement("limit"),
                  *dynamics = element->FirstChildElement("dynamics");
    const Vector3d axis = Numbers<3>(element->FirstChildElement("axis"), "xyz", Vector3d::UnitX());
    SourceJoint joint{.name = Text(element, "name"),
                      .place = PlaceOf(element),
                      .anchor_m = pose.translation(),
                      .axis = pose.linear() * axis.normalized(),
                      .torque_nm = Number(limit, "effort"),
                      .speed_rad_s = Number(limit, "velocity"),
                      .friction_nm = Number(dynamics, "friction"),
                      .damping = Number(dynamics, "damping")};
    if (const Element* mimic = element->FirstChildElement("mimic"))
      joint.obstacle = "is tied to " + Quoted(Text(mimic, "joint"));
    if (type != "revolute" && type != "continuous") {
      joint.obstacle = "is " + type;
      return joint;
    }
    const double lower = Number(limit, "lower"), upper = Number(limit, "upper");
    if (type == "revolute" && !(Text(limit, "lower") + Text(limit, "upper")).empty())
      joint.range_rad = {lower, upper};
    if (lower > upper) Fail(element, "its lower limit is above its upper");
    if (axis.norm() == 0) Fail(element, "its axis is zero");
    if (joint.friction_nm < 0 || joint.damping < 0)
      Fail(element, "its friction or damping is negative");
    return joint;
  }

  void AddLink(const Element* element, int parent, const Isometry3d& pose,
               std::optional<SourceJoint> joint) {
    reached_.insert(element);
    Link link{.name = Text(element, "name"),
              .place = PlaceOf(element),
              .parent = parent,
              .joint = std::move(joint),
              .frame = pose,
              .com_m = pose.translation(),
              .mass_kg = MassOf(element)};
    if (const Element* inertial = element->FirstChildElement("inertial")) {
      const Isometry3d frame = pose * Origin(inertial);
      const auto at = [&](const char* entry) {
        return Number(inertial->FirstChildElement("inertia"), entry);
      };
      const double xy = at("ixy"), xz = at("ixz"), yz = at("iyz");
      const Matrix3d inertia{{at("ixx"), xy, xz}, {xy, at("iyy"), yz}, {xz, yz, at("izz")}};
      link.com_m = frame.translation();
      link.inertia = frame.linear() * inertia * frame.linear().transpose();
      if (link.mass_kg < 0) Fail(element, "its mass is negative");
      if (inertial->NextSiblingElement("inertial") != nullptr)
        Fail(element, "it has two <inertial> elements; keep one");
    }
    for (const char* kind : {"collision", "visual"}) {
      for (const Element* shape : Children(element, kind)) AddShape(shape, &link);
    }
    const auto [first, last] = joints_from_.equal_range(link.name);
    // A massless root with one child is the world, or a marker.
    const bool stand = parent < 0 && link.mass_kg == 0 && std::distance(first, last) == 1;
    const int index = stand ? -1 : description_.size();
    if (!stand) {
      description_.frames.push_back(
          {.name = link.name, .link = index, .is_imu = IsNamedImu(link.name)});
      description_.links.push_back(std::move(link));
    }
    for (auto entry = first; entry != last; ++entry) {
      const Isometry3d child_pose = pose * Origin(entry->second);
      AddLink(links_.at(Text(entry->second->FirstChildElement("child"), "link")), index, child_pose,
              stand ? std::nullopt : ReadJoint(entry->second, child_pose));
    }
  }

  // Of what other tools add to a URDF, only a transmission across joints changes the machine.
  void ReadExtensions(const Element* robot) {
    std::vector<std::string> shared;
    for (const Element* transmission : Children(robot, "transmission")) {
      if (Children(transmission, "joint").size() > 1) shared.push_back(Text(transmission, "name"));
    }
    if (!shared.empty())
      description_.notes.push_back(
          "these transmissions drive several joints, which are modelled with a motor each, so your "
          "driver must convert: " +
          Listed(shared));
    if (robot->FirstChildElement("gazebo") != nullptr)
      description_.notes.emplace_back("the <gazebo> elements are not read");
  }

  const Path path_;
  Diagnostics diagnostics_;
  Description description_;
  Path mesh_folder_;
  std::map<std::string, const Element*> links_;
  std::set<const Element*> reached_;
  std::set<std::string> joint_names_;
  std::multimap<std::string, const Element*> joints_from_;
};

}  // namespace

absl::StatusOr<Description> ReadUrdf(const Path& path, const tinyxml2::XMLElement& robot) {
  return Reader(path).Read(&robot);
}

}  // namespace stride
