#include "actor/import/joint_lines.h"

#include <algorithm>

namespace stride {

namespace {

// How far along its axis the anchor is to go.
double SlideM(const Description& body, int link) {
  // Lines that are nearer to parallel than this meet at no reliable place.
  constexpr double kLeastSineSquared = 0.1, kMassWeight = 1e-3;
  const SourceJoint& joint = body.joint(link);
  const auto along_m = [&](const Vector3d& point_m) {
    return (point_m - joint.anchor_m).dot(joint.axis);
  };
  std::vector<int> neighbours = body.JointsOn(link);
  if (const int above = body.GroupOf(body.links[link].parent);
      above > 0 && body.JointsOn(above).size() == 1)
    neighbours.push_back(above);
  double weight = kMassWeight, sum_m = kMassWeight * along_m(body.Carried(link).com_m);
  for (const int neighbour : neighbours) {
    const SourceJoint& other = body.joint(neighbour);
    const Vector3d across = joint.axis - joint.axis.dot(other.axis) * other.axis;
    if (across.squaredNorm() < kLeastSineSquared) continue;
    weight += across.squaredNorm();
    sum_m += across.dot(other.anchor_m - joint.anchor_m);
  }
  // Slanted lines may meet far outside the robot.
  std::vector<int> near = body.Subtree(link);
  for (int above = link; above > 0;) near.push_back(above = body.links[above].parent);
  double least_m = INFINITY, most_m = -INFINITY;
  for (const int other : near) {
    if (body.links[other].mass_kg <= 0) continue;
    least_m = std::min(least_m, along_m(body.links[other].com_m));
    most_m = std::max(most_m, along_m(body.links[other].com_m));
  }
  const double margin_m = 0.5 * (most_m - least_m) + joint.DistanceM(body.Carried(link).com_m);
  return least_m > most_m ? 0 : std::clamp(sum_m / weight, least_m - margin_m, most_m + margin_m);
}

}  // namespace

void CentreAnchors(Description* body) {
  for (const int link : body->MovingJoints())
    body->joint(link).anchor_m += SlideM(*body, link) * body->joint(link).axis;
}

}  // namespace stride
