#include "actor/import/mirror_pairs.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

namespace stride {

namespace {

constexpr double kMostMiss = 0.1;

Vector3d Mirrored(const Vector3d& point_m) { return {point_m.x(), -point_m.y(), point_m.z()}; }

class Pairer {
 public:
  explicit Pairer(Anatomy* anatomy) : anatomy_(*anatomy), body_(anatomy->body) {}

  absl::Status PairLegs() {
    const auto& [left, right] = anatomy_.legs;
    if (left.size() != right.size())
      return Invalid(body_.joint(left[0]).Subject(), " begins a leg of ", left.size(),
                     " joints, and the other has ", right.size(),
                     ". Make the odd ones rigid with --weld");
    for (size_t i = 0; i < left.size(); ++i) {
      const SourceJoint &a = body_.joint(left[i]), &b = body_.joint(right[i]);
      if (Miss(a, b) > kMostMiss || a.role != b.role) {
        return Invalid(
            absl::StrFormat("%s is not the mirror image of %s: its line is %.3f m and %.2f rad "
                            "off. The legs must be alike; check its origin and axis",
                            b.Subject(), Quoted(a.name), b.DistanceM(Mirrored(a.anchor_m)),
                            std::asin(std::min(1.0, b.axis.cross(Mirrored(a.axis)).norm()))));
      }
      Pair(left[i], right[i]);
      ABSL_RETURN_IF_ERROR(CompareRanges(a, b));
    }
    return absl::OkStatus();
  }

  // `named` maps each joint that the user paired to its twin.
  void PairTheRest(const std::map<int, int>& named) {
    for (const int link : body_.MovingJoints()) {
      const SourceJoint& joint = body_.joint(link);
      if (joint.mirror >= 0) continue;
      if (named.contains(link)) {
        Pair(link, named.at(link));
        continue;
      }
      const int carrier = body_.GroupOf(body_.links[link].parent),
                twins_carrier = carrier == 0 ? 0 : body_.joint(carrier).mirror;
      std::vector<int> twins =
          twins_carrier < 0 ? std::vector<int>() : body_.JointsOn(twins_carrier);
      std::erase_if(
          twins, [&](int twin) { return body_.joint(twin).mirror >= 0 || named.contains(twin); });
      const auto miss = [&](int twin) {
        // Two joints may share a line, and then only what they carry tells them apart.
        const bool is_sided = std::abs(body_.Carried(link).com_m.y()) > kMostMiss * anatomy_.leg_m;
        return Miss(joint, body_.joint(twin)) + (twin == link && is_sided ? kMostMiss / 2 : 0);
      };
      if (const auto twin = std::ranges::min_element(twins, {}, miss);
          twin != twins.end() && miss(*twin) < kMostMiss)
        Pair(link, *twin);
    }
    if (!uneven_.empty())
      body_.notes.push_back(
          "these joints' zeros differ from their mirror images', which their rest angles make up "
          "for: " +
          Listed(uneven_));
  }

 private:
  // Between one line's mirror image and the other, in leg lengths.
  double Miss(const SourceJoint& a, const SourceJoint& b) const {
    return (b.DistanceM(Mirrored(a.anchor_m)) + a.DistanceM(Mirrored(b.anchor_m))) / 2 /
               anatomy_.leg_m +
           b.axis.cross(Mirrored(a.axis)).norm() / 2;
  }

  void Pair(int left, int right) {
    if (body_.Carried(left).com_m.y() < body_.Carried(right).com_m.y() &&
        body_.joint(left).side == v1::SIDE_MIDDLE)
      std::swap(left, right);
    SourceJoint &a = body_.joint(left), &b = body_.joint(right);
    a.mirror = right;
    b.mirror = left;
    // An axis of rotation mirrors the other way round from a point.
    a.mirror_sign = b.mirror_sign = b.axis.dot(Mirrored(a.axis)) < 0 ? 1 : -1;
    if (left == right) return;
    a.side = v1::SIDE_LEFT;
    b.side = v1::SIDE_RIGHT;
    if (const double turn_rad = EveningTurnRad(left, right); turn_rad != 0) {
      body_.SetAngle(right, b.angle_rad + turn_rad);
      uneven_.push_back(absl::StrFormat("%s by %.3f rad", b.name, turn_rad));
    }
  }

  // How far the right joint must turn for what it carries to mirror what the left one does.
  double EveningTurnRad(int left, int right) const {
    const SourceJoint& hinge = body_.joint(right);
    const std::vector<int> next = body_.JointsOn(left), twins = body_.JointsOn(right);
    const bool is_foot =
        left == anatomy_.foot(0) && !anatomy_.soles[0].is_guessed && !anatomy_.soles[1].is_guessed;
    const auto miss = [&](double turn_rad) {
      const Isometry3d turn = Eigen::Translation3d(hinge.anchor_m) *
                              Eigen::AngleAxisd(turn_rad, hinge.axis) *
                              Eigen::Translation3d(-hinge.anchor_m);
      if (is_foot) {
        const Isometry3d a = body_.links[left].frame, b = turn * body_.links[right].frame;
        const auto& [sole, other] = anatomy_.soles;
        return sole.IsPoint()
                   ? (Mirrored(a * sole.CentreM()) - b * other.CentreM()).norm() / anatomy_.leg_m
                   : (Mirrored(a.linear() * sole.up) - b.linear() * other.up).norm();
      }
      double sum = 0;
      for (const int child : next) {
        double least = 1;
        for (const int twin : twins) {
          SourceJoint line{.name = {},
                           .place = {},
                           .anchor_m = turn * body_.joint(twin).anchor_m,
                           .axis = turn.linear() * body_.joint(twin).axis};
          least = std::min(least, Miss(body_.joint(child), line));
        }
        sum += least;
      }
      return sum;
    };
    double best_rad = 0;
    for (int pass = 0; pass < 5; ++pass) {
      const double centre_rad = best_rad, step_rad = kTwoPi / 200 / std::pow(10, pass);
      const int reach = pass == 0 ? 100 : 10;
      // Of turns that fit alike, the least.
      const auto cost = [&](double turn_rad) { return miss(turn_rad) + 0.01 * std::abs(turn_rad); };
      for (int i = -reach; i <= reach; ++i) {
        if (cost(centre_rad + i * step_rad) < cost(best_rad)) best_rad = centre_rad + i * step_rad;
      }
    }
    return std::abs(best_rad) > 0.02 && miss(best_rad) < 0.2 * miss(0) ? best_rad : 0;
  }

  static absl::Status CompareRanges(const SourceJoint& a, const SourceJoint& b) {
    if (!a.range_rad || !b.range_rad) return absl::OkStatus();
    // The share of both ranges that they have in common, if they mirror with this sign.
    const auto overlap = [&](int sign) {
      const auto [low, high] = std::ranges::minmax(
          {sign * (b.range_rad->first - b.angle_rad), sign * (b.range_rad->second - b.angle_rad)});
      const double own_low = a.range_rad->first - a.angle_rad,
                   own_high = a.range_rad->second - a.angle_rad;
      return (std::min(high, own_high) - std::max(low, own_low)) /
             (std::max(high, own_high) - std::min(low, own_low));
    };
    if (overlap(a.mirror_sign) > 0.25) return absl::OkStatus();
    return Invalid(b.Subject(), " cannot move as its mirror image ", Quoted(a.name), " does. ",
                   overlap(-a.mirror_sign) > 0.8
                       ? "The axis of one of them points the wrong way for its limits; negate that "
                         "axis, or the limits"
                       : "Their limits have little in common; correct them");
  }

  const Anatomy& anatomy_;
  Description& body_;
  std::vector<std::string> uneven_;
};

}  // namespace

absl::Status PairMirrors(std::span<const std::string> named, Anatomy* anatomy) {
  Pairer pairer(anatomy);
  ABSL_RETURN_IF_ERROR(pairer.PairLegs());
  std::vector<int> others = anatomy->body.MovingJoints();
  std::erase_if(others, [&](int link) { return anatomy->body.joint(link).mirror >= 0; });
  std::map<int, int> twins;
  for (const std::string& pair : named) {
    const std::pair<std::string, std::string> names = absl::StrSplit(pair, absl::MaxSplits('=', 1));
    ABSL_ASSIGN_OR_RETURN(const auto first, Choose(anatomy->body, others, "--mirror", names.first));
    ABSL_ASSIGN_OR_RETURN(const auto second,
                          Choose(anatomy->body, others, "--mirror", names.second));
    if (first.size() + second.size() != 2 || twins.contains(first[0]) || twins.contains(second[0]))
      return Invalid("--mirror ", Quoted(pair),
                     ": expected NAME=NAME, of joints that no other pair names");
    twins[first[0]] = second[0];
    twins[second[0]] = first[0];
  }
  pairer.PairTheRest(twins);
  return absl::OkStatus();
}

}  // namespace stride
