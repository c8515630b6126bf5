#include "actor/model/xml_file.h"

#include <iconv.h>
#include <tinyxml2.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <sstream>

#include "absl/strings/str_format.h"
#include "actor/model/mujoco.h"

namespace stride {

namespace {

constexpr size_t kMaxXmlBytes = 32 << 20;

// MuJoCo wants all six entries, and ignores the turn of an inertia's origin.
bool SimplifyInertia(tinyxml2::XMLElement* inertial) {
  constexpr std::array kEntries{"ixx", "ixy", "ixz", "ixy", "iyy", "iyz", "ixz", "iyz", "izz"};
  tinyxml2::XMLElement *inertia = inertial->FirstChildElement("inertia"),
                       *origin = inertial->FirstChildElement("origin");
  if (inertia == nullptr) return false;
  Vector3 rpy{};
  if (origin != nullptr && origin->Attribute("rpy") != nullptr)
    std::istringstream(origin->Attribute("rpy")) >> rpy[0] >> rpy[1] >> rpy[2];
  if (rpy == Vector3{} && std::ranges::all_of(kEntries, [&](const char* entry) {
        return inertia->Attribute(entry) != nullptr;
      }))
    return false;
  std::array<double, 9> tensor{}, axes{}, half{};
  std::array<double, 4> turn{};
  std::ranges::transform(kEntries, tensor.begin(),
                         [&](const char* entry) { return inertia->DoubleAttribute(entry); });
  mju_euler2Quat(turn.data(), rpy.data(), "XYZ");
  mju_quat2Mat(axes.data(), turn.data());
  mju_mulMatMat(half.data(), axes.data(), tensor.data(), 3, 3, 3);
  mju_mulMatMatT(tensor.data(), half.data(), axes.data(), 3, 3, 3);
  for (size_t i = 0; i < kEntries.size(); ++i) inertia->SetAttribute(kEntries[i], tensor[i]);
  if (origin != nullptr) origin->DeleteAttribute("rpy");
  return true;
}

// Whether it changed anything.
bool Simplify(tinyxml2::XMLElement* element) {
  bool changed = false;
  if (const char* text = element->Attribute("quat_xyzw")) {
    Quaternion given;
    std::istringstream(text) >> given.x >> given.y >> given.z >> given.w;
    const Quaternion turn = given.Normalized();
    // Yaw is found first and then taken out, which holds at a pitch of a quarter turn too.
    const double yaw_rad = turn.YawRad();
    const Quaternion rest = Quaternion{std::cos(yaw_rad / 2), 0, 0, -std::sin(yaw_rad / 2)} * turn;
    const Vector3 x = rest.BodyToWorld({1, 0, 0}), y = rest.WorldToBody({0, 1, 0});
    element->SetAttribute("rpy", absl::StrFormat("%.17g %.17g %.17g", std::atan2(-y[2], y[1]),
                                                 std::atan2(-x[2], x[0]), yaw_rad)
                                     .c_str());
    changed = true;
  }
  for (auto* child = element->FirstChildElement(); child != nullptr;
       child = child->NextSiblingElement())
    changed |= Simplify(child);
  if (std::string_view(element->Name()) == "inertial") changed |= SimplifyInertia(element);
  return changed;
}

}  // namespace

absl::StatusOr<std::string> ReadXmlText(const Path& path) {
  ABSL_ASSIGN_OR_RETURN(std::string bytes, ReadFile(path, kMaxXmlBytes));
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;
  std::string text(2 * bytes.size(), '\0');
  char *from = bytes.data(), *to = text.data();
  size_t unread = bytes.size(), room = text.size();
  const std::unique_ptr<void, int (*)(iconv_t)> decoder(iconv_open("UTF-8", "UTF-16"), iconv_close);
  iconv(decoder.get(), &from, &unread, &to, &room);
  text.resize(text.size() - room);
  if (unread > 0)
    return Invalid(path.string(), ":", 1 + std::ranges::count(text, '\n'), ": not valid UTF-16");
  return text;
}

std::string InPlainUrdf(std::string text) {
  tinyxml2::XMLDocument document;
  document.Parse(text.data(), text.size());
  tinyxml2::XMLElement* robot = document.FirstChildElement("robot");
  if (document.Error() || robot == nullptr || !Simplify(robot)) return text;
  tinyxml2::XMLPrinter printer;
  document.Print(&printer);
  return printer.CStr();
}

}  // namespace stride
