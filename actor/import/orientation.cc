#include "actor/import/orientation.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "actor/import/legs.h"

namespace stride {

namespace {

constexpr double kCosine1Degree = 0.99985, kCosine2Degrees = 0.9994, kCosine30Degrees = 0.866;

absl::StatusOr<Vector3d> AxisNamed(std::string_view flag, std::string_view text) {
  const std::string name =
      absl::AsciiStrToLower(text.substr(text.starts_with('-') || text.starts_with('+')));
  if (name != "x" && name != "y" && name != "z")
    return Invalid(flag, " ", Quoted(text), ": expected x, y, z, -x, -y or -z");
  return (text.starts_with('-') ? -1 : 1) * Vector3d::Unit(name[0] - 'x');
}

std::string NameOfAxis(const Vector3d& direction) {
  int axis = 0;
  if (direction.cwiseAbs().maxCoeff(&axis) < kCosine1Degree)
    return absl::StrFormat("(%.3f, %.3f, %.3f)", direction.x(), direction.y(), direction.z());
  return absl::StrCat(direction[axis] < 0 ? "-" : "", std::string(1, "xyz"[axis]));
}

// The legs seldom hang quite straight, so the trunk's own frame and the joints' axes say exactly.
Vector3d GuessUp(const Anatomy& anatomy, const Vector3d& left, std::span<const Matrix3d> frames) {
  const Description& body = anatomy.body;
  Vector3d along = Vector3d::Zero();
  for (int leg = 0; leg < 2; ++leg)
    along += body.joint(anatomy.legs[leg][0]).anchor_m - TipM(anatomy, leg);
  along = (along - along.dot(left) * left).normalized();
  const auto lean = [&](const Vector3d& up) { return -up.dot(along); };
  const auto up_from = [&](const Vector3d& axis) {
    const Vector3d a = axis.cross(left).normalized(), b = a.cross(left);
    return std::ranges::min(std::array<Vector3d, 4>{a, -a, b, -b}, {}, lean);
  };
  std::vector<Vector3d> of_joints, all;
  for (const int link : body.MovingJoints()) {
    if (std::abs(body.joint(link).axis.dot(left)) < 0.02)
      of_joints.push_back(up_from(body.joint(link).axis));
  }
  all = of_joints;
  for (const Matrix3d& frame : frames) {
    int axis = 0;
    if ((frame.transpose() * left).cwiseAbs().maxCoeff(&axis) < kCosine2Degrees) continue;
    const Vector3d up = all.emplace_back(up_from(frame.col((axis + 1) % 3)));
    if (std::ranges::any_of(of_joints,
                            [&](const Vector3d& other) { return up.dot(other) > kCosine1Degree; }))
      return up;
  }
  std::erase_if(all, [&](const Vector3d& up) { return up.dot(along) < kCosine30Degrees; });
  return all.empty() ? along : std::ranges::min(all, {}, lean);
}

// Positive for a robot that faces x. Most knees bend forward, and most files face x.
double FacingScore(const Anatomy& anatomy, const Matrix3d& from_file) {
  const Description& body = anatomy.body;
  const auto vote = [](double value, double least) { return (value > least) - (value < -least); };
  double score = 1.5 * vote(from_file(0, 0), 0.9);
  if (const SourceJoint& knee = body.joint(anatomy.Find(0, v1::JOINT_ROLE_KNEE)); knee.range_rad) {
    const double middle_rad =
        std::midpoint(knee.range_rad->first, knee.range_rad->second) - knee.angle_rad;
    score += vote(KneeBendRad(anatomy) + middle_rad * knee.axis.y(), 0.2);
  }
  const int ankle = anatomy.Find(0, v1::JOINT_ROLE_ANKLE_PITCH);
  if (ankle < 0) return score;
  const double ahead_m = anatomy.SoleM(0).x() - body.joint(ankle).anchor_m.x();
  return score +
         (anatomy.soles[0].is_guessed ? 1 : 2) * vote(ahead_m, 0.04 * anatomy.soles[0].size_m.x());
}

}  // namespace

absl::StatusOr<Matrix3d> StandUpright(const ImportChoices& choices, Anatomy* anatomy) {
  Description& body = anatomy->body;
  const Vector3d first_m = body.joint(anatomy->legs[0][0]).anchor_m,
                 second_m = body.joint(anatomy->legs[1][0]).anchor_m;
  const std::array<Matrix3d, 2> frames{Matrix3d::Identity(),
                                       body.links[anatomy->base].frame.linear()};
  Vector3d left = first_m - second_m;
  const Vector3d masses_apart_m =
      body.Carried(anatomy->legs[0][0]).com_m - body.Carried(anatomy->legs[1][0]).com_m;
  // The first joints' lines may cross in the middle.
  if (left.norm() < 0.1 * masses_apart_m.norm()) left = masses_apart_m;
  if (left.norm() < 1e-6)
    return Invalid(body.joint(anatomy->legs[0][0]).Subject(),
                   " begins a leg that is in the same place as the other");
  left.normalize();
  for (const Matrix3d& frame : frames) {
    int axis = 0;
    if ((frame.transpose() * left).cwiseAbs().maxCoeff(&axis) < kCosine2Degrees) continue;
    left = std::copysign(1, left.dot(frame.col(axis))) * frame.col(axis);
    break;
  }
  Vector3d up = GuessUp(*anatomy, left, frames);
  if (!choices.up.empty()) {
    ABSL_ASSIGN_OR_RETURN(up, AxisNamed("--up", choices.up));
    if (std::abs(up.dot(left)) > 0.5)
      return Invalid("--up: the legs are side by side along ", choices.up);
    left = (left - left.dot(up) * up).normalized();
  }
  Isometry3d turn = Isometry3d::Identity();
  turn.linear() << left.cross(up).transpose(), left.transpose(), up.transpose();
  body.Move(turn * Eigen::Translation3d(-(first_m + second_m) / 2));
  return turn.linear();
}

absl::Status FaceForward(const ImportChoices& choices, Matrix3d from_file, Anatomy* anatomy) {
  Description& body = anatomy->body;
  double score = choices.feet.empty() ? FacingScore(*anatomy, from_file) : 1;
  if (!choices.forward.empty()) {
    ABSL_ASSIGN_OR_RETURN(const Vector3d forward, AxisNamed("--forward", choices.forward));
    score = (from_file * forward).x();
    if (std::abs(score) < 0.5 || (score < 0 && !choices.feet.empty()))
      return Invalid("--forward: its legs make the robot face ", NameOfAxis(from_file.row(0)),
                     choices.feet.empty() ? " or the opposite way" : ", with these --feet");
  }
  if (score == 0)
    return Invalid(body.links[0].place, ": neither the knees nor the feet show whether it faces ",
                   NameOfAxis(from_file.row(0)), " or the opposite way; say which with --forward");
  if (score < 0) {
    const Isometry3d round(Eigen::AngleAxisd(kTwoPi / 2, Vector3d::UnitZ()));
    body.Move(round);
    from_file = round.linear() * from_file;
    std::swap(anatomy->legs[0], anatomy->legs[1]);
    std::swap(anatomy->soles[0], anatomy->soles[1]);
  }
  for (int leg = 0; leg < 2; ++leg) {
    for (const int link : anatomy->legs[leg])
      body.joint(link).side = leg == 0 ? v1::SIDE_LEFT : v1::SIDE_RIGHT;
  }
  body.notes.insert(
      body.notes.begin(),
      absl::StrCat("in the file it faces ", NameOfAxis(from_file.row(0)), " with ",
                   NameOfAxis(from_file.row(2)), " up",
                   from_file.isIdentity(1e-3) ? "" : ", so it was turned to face x with z up",
                   " (--forward and --up say otherwise)"));
  return absl::OkStatus();
}

double KneeBendRad(const Anatomy& anatomy) {
  const auto at_m = [&](v1::JointRole role) {
    const int link = anatomy.Find(0, role);
    return link >= 0
               ? anatomy.body.joint(link).anchor_m
               : Vector3d(anatomy.body.links[anatomy.foot(0)].frame * anatomy.soles[0].CentreM());
  };
  const auto backward_rad = [](const Vector3d& limb_m) {
    return std::atan2(-limb_m.x(), -limb_m.z());
  };
  const Vector3d knee_m = at_m(v1::JOINT_ROLE_KNEE);
  return WrapAngle(backward_rad(at_m(v1::JOINT_ROLE_ANKLE_PITCH) - knee_m) -
                   backward_rad(knee_m - at_m(v1::JOINT_ROLE_HIP_PITCH)));
}

}  // namespace stride
