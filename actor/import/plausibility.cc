#include "actor/import/plausibility.h"

#include <algorithm>

#include "absl/strings/str_format.h"

namespace stride {

namespace {

double WidestRad(const SourceJoint& joint) {
  return joint.range_rad
             ? std::max(std::abs(joint.range_rad->first), std::abs(joint.range_rad->second))
             : 0;
}

absl::Status CheckInertias(Anatomy* anatomy) {
  Description& body = anatomy->body;
  const auto moment = [](const Link& link) {
    return link.mass_kg > 0 ? link.inertia.trace() / 3 : 0;
  };
  double sum = 0;
  for (const Link& link : body.links) sum += moment(link);
  // The links' own inertias are about a fiftieth of this.
  const double whole_kg_m2 = anatomy->mass_kg * Square(anatomy->leg_m);
  if (sum > 2 * whole_kg_m2) {
    constexpr std::pair<double, const char*> kUnits[] = {
        {1e3, "g m²"}, {1e4, "kg cm²"}, {1e6, "kg mm²"}, {1e7, "g cm²"}, {1e9, "g mm²"}};
    const auto& [factor, unit] = std::ranges::min(kUnits, {}, [&](const auto& entry) {
      return std::abs(std::log(50 * sum / whole_kg_m2 / entry.first));
    });
    const Link& worst = *std::ranges::max_element(body.links, {}, moment);
    return Invalid(
        absl::StrFormat("%s: the link %s has an inertia of %.3g kg m², which is impossible for "
                        "%.3g kg on legs of %.2f m. If the inertias are in %s, divide them by %g",
                        worst.place, Quoted(worst.name), moment(worst), worst.mass_kg,
                        anatomy->leg_m, unit, factor));
  }
  std::vector<std::string> mended, large;
  for (Link& link : body.links) {
    if (moment(link) > link.mass_kg * Square(anatomy->leg_m) && moment(link) > 1e-4 * whole_kg_m2)
      large.push_back(link.name);
    if (link.mass_kg == 0 || IsPossible(link.inertia)) continue;
    link.inertia = MendInertia(link.inertia, link.mass_kg);
    link.inertia_is_mended = true;
    mended.push_back(link.name);
  }
  if (!mended.empty()) body.notes.push_back("mended the impossible inertia of " + Listed(mended));
  if (!large.empty())
    body.notes.push_back("these links' inertias are too large for their masses, and are kept: " +
                         Listed(large));
  return absl::OkStatus();
}

void DropPlaceholders(Anatomy* anatomy) {
  constexpr double kFastestRadPerS = 200;
  // A strong knee has about half of weight times leg length.
  const double strongest_nm = 5 * 9.81 * anatomy->mass_kg * anatomy->leg_m;
  std::vector<std::string> dropped;
  for (Link& link : anatomy->body.links) {
    if (!link.joint || link.joint->use == SourceJoint::Use::kWelded) continue;
    SourceJoint& joint = *link.joint;
    if (joint.torque_nm > strongest_nm)
      dropped.push_back(absl::StrCat(joint.name, " ", std::exchange(joint.torque_nm, 0), " N m"));
    if (joint.speed_rad_s > kFastestRadPerS)
      dropped.push_back(
          absl::StrCat(joint.name, " ", std::exchange(joint.speed_rad_s, 0), " rad/s"));
  }
  if (!dropped.empty())
    anatomy->body.notes.push_back(
        "these limits are placeholders, since no such motor fits this robot: " + Listed(dropped));
}

}  // namespace

absl::Status CheckAngleUnits(Description* body) {
  constexpr double kMostRad = 7, kMostDegrees = 720, kLeastRad = 0.12;
  std::vector<SourceJoint*> limited;
  for (Link& link : body->links) {
    if (link.joint && link.joint->obstacle.empty() && link.joint->range_rad &&
        link.joint->range_rad->first < link.joint->range_rad->second)
      limited.push_back(&*link.joint);
  }
  const auto most = [&](const auto& is) -> const SourceJoint* {
    return 2 * std::ranges::count_if(limited, is) > std::ssize(limited)
               ? *std::ranges::find_if(limited, is)
               : nullptr;
  };
  const auto refuse = [](const SourceJoint* joint, std::string_view remedy) {
    return Invalid(joint->Subject(), " goes from ", joint->range_rad->first, " to ",
                   joint->range_rad->second, " rad, and most others are alike. ", remedy);
  };
  if (const auto* joint = most([](const SourceJoint* j) {
        return WidestRad(*j) > kMostRad && WidestRad(*j) <= kMostDegrees;
      }))
    return refuse(joint, "The limits are probably in degrees; give them in radians");
  if (const auto* joint =
          most([](const SourceJoint* j) { return WidestRad(*j) < kLeastRad && j->torque_nm > 0; }))
    return refuse(
        joint, "Radians were probably read as degrees; in MJCF, add <compiler angle=\"radian\"/>");
  std::vector<std::string> endless;
  for (SourceJoint* joint : limited) {
    if (WidestRad(*joint) <= kMostRad) continue;
    endless.push_back(
        absl::StrCat(joint->name, " ", joint->range_rad->first, " to ", joint->range_rad->second));
    joint->range_rad.reset();
  }
  if (!endless.empty())
    body->notes.push_back(
        "these ranges are over a full turn, so they count as none. If they are in degrees, give "
        "them in radians: " +
        Listed(endless));
  return absl::OkStatus();
}

absl::Status CheckSizes(const std::string& file, Anatomy* anatomy) {
  const double leg_m = anatomy->leg_m;
  if (!(leg_m > 0.04 && leg_m < 4)) {
    return Invalid(absl::StrFormat(
        "%s: the legs are %.3g m long. Give lengths in metres%s", file, leg_m,
        leg_m > 150 ? "; they are probably in millimetres"
        : leg_m > 4 ? "; they may be in centimetres or inches, or a foot's mesh may lack its scale"
                    : ""));
  }
  // Bipeds have 50 to 500 kg for each cubic metre of leg length.
  if (const double density = anatomy->mass_kg / std::pow(leg_m, 3); density > 1e4 || density < 1)
    return Invalid(absl::StrFormat(
        "%s: it weighs %.4g kg, on legs of %.2f m. Give masses in kilograms%s", file,
        anatomy->mass_kg, leg_m, density > 1 ? "; they are probably in grams" : ""));
  DropPlaceholders(anatomy);
  return CheckInertias(anatomy);
}

}  // namespace stride
