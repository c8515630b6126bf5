#include "actor/import/soles.h"

#include <algorithm>
#include <set>

#include "actor/import/legs.h"
#include "actor/import/shapes.h"

namespace stride {

namespace {

struct Ball {
  // How far it reaches in this direction.
  double ReachM(const Vector3d& way) const { return centre_m.dot(way) + radius_m * way.norm(); }

  Vector3d centre_m;
  double radius_m;
};

// The foot's collision shapes, or else its visible ones.
std::vector<Ball> BallsOf(const Description& body, int foot, std::set<std::string>* unreadable) {
  std::vector<Ball> balls;
  for (const bool collides : {true, false}) {
    for (const int link : body.Subtree(foot)) {
      for (const Shape& shape : body.links[link].shapes) {
        if (shape.collides != collides) continue;
        const std::vector<Vector3d> points_m = PointsOf(shape);
        if (points_m.empty() && !shape.mesh_name.empty()) unreadable->insert(shape.mesh_name);
        for (const Vector3d& point_m : points_m)
          balls.push_back({body.links[link].frame * point_m, shape.radius_m});
      }
    }
    if (!balls.empty()) break;
  }
  return balls;
}

const Ball& Furthest(std::span<const Ball> balls, const Vector3d& way) {
  return *std::ranges::max_element(balls, {}, [&](const Ball& ball) { return ball.ReachM(way); });
}

// Of a convex function, between -1 and 1.
double LeastOf(const auto& function) {
  double low = -1, high = 1;
  while (high - low > 1e-7) {
    const double a = std::lerp(low, high, 0.45), b = std::lerp(low, high, 0.55);
    if (function(a) < function(b)) {
      high = b;
    } else {
      low = a;
    }
  }
  return low;
}

// The normal of the hull's face that is under the middle of the foot.
Vector3d RestingUp(std::span<const Ball> balls, double reach_m) {
  std::vector<Ball> underside;
  Eigen::AlignedBox3d bounds;
  for (int x = -10; x <= 10; ++x) {
    for (int y = -10; y <= 10; ++y) {
      underside.push_back(Furthest(balls, {x * std::abs(x) / 100.0, y * std::abs(y) / 100.0, -1}));
      bounds.extend(underside.back().centre_m);
    }
  }
  // How far under the middle a floor with these slopes lies. On an edge, the level one wins.
  const auto depth_m = [&](double x, double y) {
    const Vector3d way(x, y, -1);
    return Furthest(underside, way).ReachM(way) - bounds.center().dot(way) +
           0.002 * reach_m * (std::abs(x) + std::abs(y));
  };
  const auto best_y = [&](double x) { return LeastOf([&](double y) { return depth_m(x, y); }); };
  const double x = LeastOf([&](double slope) { return depth_m(slope, best_y(slope)); });
  const Vector3d up = Vector3d(-x, -best_y(x), 1).normalized();
  // A mesh's faces are not exact.
  return up.z() > std::cos(0.004) ? Vector3d::UnitZ() : up;
}

Sole RectangularSole(const Matrix3d& axes, const Eigen::AlignedBox2d& outline_m, double floor_m) {
  Sole sole{.corners_m = {}, .up = axes.col(2), .size_m = outline_m.sizes()};
  for (const auto corner :
       {outline_m.BottomLeft, outline_m.BottomRight, outline_m.TopLeft, outline_m.TopRight})
    sole.corners_m.emplace_back(
        axes * Vector3d(outline_m.corner(corner).x(), outline_m.corner(corner).y(), floor_m));
  return sole;
}

std::optional<Sole> FlatSole(std::span<const Ball> balls, const SourceJoint& ankle,
                             double reach_m) {
  if (balls.empty()) return std::nullopt;
  const Vector3d up = RestingUp(balls, reach_m), ahead = ankle.axis.cross(up).normalized();
  Matrix3d axes;
  axes << ahead, up.cross(ahead), up;
  const double floor_m = -Furthest(balls, -up).ReachM(-up);
  Eigen::AlignedBox2d outline_m;
  for (const Ball& ball : balls) {
    if (-ball.ReachM(-up) < floor_m + 0.01 * reach_m)
      outline_m.extend((axes.transpose() * ball.centre_m).head<2>());
  }
  // A single line of contact gets a little width.
  const Eigen::Vector2d half_width_m(0, 0.01 * reach_m), centre_m = outline_m.center();
  outline_m.extend(centre_m + half_width_m).extend(centre_m - half_width_m);
  if (outline_m.sizes().x() < 0.05 * reach_m) return std::nullopt;
  return RectangularSole(axes, outline_m, floor_m);
}

// A usual sole, which reaches toward the foot's centre of mass.
Sole GuessedSole(const Vector3d& ankle_m, const Vector3d& com_m, double reach_m) {
  const Eigen::Vector2d half_m = reach_m * Eigen::Vector2d(0.14, 0.05),
                        centre_m(ankle_m.x() + std::clamp(1.5 * (com_m - ankle_m).x(),
                                                          -0.05 * reach_m, 0.05 * reach_m),
                                 ankle_m.y());
  Sole sole = RectangularSole(Matrix3d::Identity(), {centre_m - half_m, centre_m + half_m},
                              ankle_m.z() - 0.08 * reach_m);
  sole.is_guessed = true;
  return sole;
}

Sole PointSole(std::span<const Ball> balls, const Vector3d& knee_m, const Vector3d& tip_m,
               double thigh_m) {
  const Vector3d way = (tip_m - knee_m).normalized();
  const double least_m = 0.05 * thigh_m;
  if (balls.empty())
    return {.corners_m = {knee_m + thigh_m * way}, .radius_m = least_m, .is_guessed = true};
  const Ball& ball = Furthest(balls, way);
  const double radius_m = ball.radius_m > 0 ? ball.radius_m : least_m;
  return {.corners_m = {ball.centre_m - (radius_m - ball.radius_m) * way}, .radius_m = radius_m};
}

}  // namespace

absl::Status FindSoles(Anatomy* anatomy) {
  Description& body = anatomy->body;
  std::set<std::string> unreadable;
  for (int leg = 0; leg < 2; ++leg) {
    const int foot = anatomy->foot(leg), ankle = anatomy->Find(leg, v1::JOINT_ROLE_ANKLE_PITCH);
    const SourceJoint &hip = body.joint(anatomy->Find(leg, v1::JOINT_ROLE_HIP_PITCH)),
                      &knee = body.joint(anatomy->Find(leg, v1::JOINT_ROLE_KNEE));
    const std::vector<Ball> balls = BallsOf(body, foot, &unreadable);
    const double thigh_m = knee.DistanceM(hip.anchor_m);
    Sole& sole = anatomy->soles[leg];
    if (ankle < 0) {
      sole = PointSole(balls, knee.anchor_m, TipM(*anatomy, leg), thigh_m);
      anatomy->leg_m = thigh_m + knee.DistanceM(sole.CentreM()) + sole.radius_m;
    } else {
      const SourceJoint& joint = body.joint(ankle);
      const double reach_m = thigh_m + knee.DistanceM(joint.anchor_m);
      if (!joint.range_rad && joint.DistanceM(body.Carried(ankle).com_m) < 0.005 * reach_m)
        return Invalid(joint.Subject(),
                       " turns a wheel, which is not modelled. Make it a point foot with --weld");
      sole =
          FlatSole(balls, joint, reach_m)
              .value_or(GuessedSole(body.joint(foot).anchor_m, body.Carried(foot).com_m, reach_m));
      anatomy->leg_m = reach_m + (joint.anchor_m - sole.CentreM()).dot(sole.up);
    }
    const Isometry3d to_foot = body.links[foot].frame.inverse();
    for (Vector3d& corner_m : sole.corners_m) corner_m = to_foot * corner_m;
    sole.up = to_foot.linear() * sole.up;
  }
  if (!unreadable.empty())
    body.notes.push_back("these meshes of the feet are missing or cannot be read: " +
                         Listed(std::vector(unreadable.begin(), unreadable.end())));
  if (anatomy->soles[0].is_guessed || anatomy->soles[1].is_guessed)
    body.notes.emplace_back(
        "THE FEET HAVE NO READABLE SHAPE, so the soles are a guess: measure them, and correct the "
        "spheres in robot.xml");
  for (Link& link : body.links) link.shapes = {};
  return absl::OkStatus();
}

}  // namespace stride
