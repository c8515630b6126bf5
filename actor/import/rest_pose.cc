#include "actor/import/rest_pose.h"

#include <algorithm>

#include "actor/import/orientation.h"

namespace stride {

namespace {

constexpr double kKneeBendRad = 0.5, kMostKneeBendRad = 1.3;
// A joint at its limit could only be pushed one way.
constexpr double kMarginRad = 0.02;

// Like a bird's, if that is how it is built or the only way it bends.
double WantedBendRad(const Anatomy& anatomy) {
  const SourceJoint& knee = anatomy.body.joint(anatomy.Find(0, v1::JOINT_ROLE_KNEE));
  const double bent_rad = KneeBendRad(anatomy);
  const double most_rad =
      bent_rad + (knee.Clamp(knee.angle_rad + 2 / knee.axis.y()) - knee.angle_rad) * knee.axis.y();
  const double way = bent_rad < -0.3 || most_rad < kKneeBendRad / 2 ? -1 : 1;
  return way * std::clamp(way * bent_rad, kKneeBendRad, kMostKneeBendRad);
}

class Poser {
 public:
  explicit Poser(Anatomy* anatomy)
      : anatomy_(*anatomy),
        joints_(anatomy->legs[0]),
        bend_rad_(WantedBendRad(*anatomy)),
        start_rad_(Angles()) {}

  // Gauss-Newton, within the joints' ranges.
  void Solve() {
    constexpr double kProbeRad = 1e-6;
    const int count = static_cast<int>(joints_.size());
    for (int iteration = 0; iteration < 60; ++iteration) {
      const Eigen::VectorXd angles_rad = Angles(), misses = Misses();
      Eigen::MatrixXd slopes(misses.size(), count);
      for (int j = 0; j < count; ++j) {
        Pose(angles_rad + kProbeRad * Eigen::VectorXd::Unit(count, j), kMarginRad / 2);
        slopes.col(j) = (Misses() - misses) / kProbeRad;
      }
      const auto step = [&] {
        return Eigen::VectorXd(
            -(slopes.transpose() * slopes + 1e-9 * Eigen::MatrixXd::Identity(count, count))
                 .ldlt()
                 .solve(slopes.transpose() * misses));
      };
      // The others make up for a joint that would go on past its limit.
      Pose(angles_rad + 1e-3 * step(), kMarginRad);
      const Eigen::VectorXd moved_rad = Angles() - angles_rad;
      for (int j = 0; j < count; ++j) {
        if (std::abs(moved_rad[j]) < 1e-13) slopes.col(j).setZero();
      }
      const Eigen::VectorXd step_rad = step();
      Pose(angles_rad + step_rad * std::min(1.0, 0.2 / step_rad.norm()), kMarginRad);
    }
    Pose((Angles() * 1e3).array().round() / 1e3, 0);
  }

  void Pose(const Eigen::VectorXd& angles_rad, double margin_rad) {
    for (int j = 0; const int link : joints_)
      anatomy_.body.SetAngleOfPair(link, angles_rad[j++], margin_rad);
  }

  Eigen::VectorXd Angles() const {
    Eigen::VectorXd angles_rad(joints_.size());
    for (int j = 0; const int link : joints_) angles_rad[j++] = anatomy_.body.joint(link).angle_rad;
    return angles_rad;
  }

 private:
  // What is wrong with the pose, each part weighted by how much it matters.
  Eigen::VectorXd Misses() const {
    const Description& body = anatomy_.body;
    const Sole& sole = anatomy_.soles[0];
    const int ankle = anatomy_.Find(0, v1::JOINT_ROLE_ANKLE_PITCH);
    const Vector3d up = sole.IsPoint()
                            ? Vector3d::UnitZ()
                            : Vector3d(body.links[anatomy_.foot(0)].frame.linear() * sole.up);
    // Between the ankle, where standing takes no torque, and the middle of the sole.
    const double balance_x_m = std::midpoint(
        anatomy_.SoleM(0).x(), ankle < 0 ? anatomy_.SoleM(0).x() : body.joint(ankle).anchor_m.x());
    Eigen::VectorXd misses(5 + joints_.size());
    misses << 30 * up.x(), 30 * up.y(),
        10 * (body.Carried(0).com_m.x() - balance_x_m) / anatomy_.leg_m,
        KneeBendRad(anatomy_) - bend_rad_,
        body.joint(ankle < 0 ? anatomy_.foot(0) : ankle).axis.x(), 0.005 * (Angles() - start_rad_);
    return misses;
  }

  Anatomy& anatomy_;
  const std::vector<int> joints_;
  const double bend_rad_;
  const Eigen::VectorXd start_rad_;
};

}  // namespace

void TakeRestPose(Anatomy* anatomy) {
  Poser poser(anatomy);
  poser.Pose(poser.Angles(), kMarginRad);
  poser.Solve();
  Description& body = anatomy->body;
  const Vector3d hip_m = body.joint(anatomy->Find(0, v1::JOINT_ROLE_HIP_PITCH)).anchor_m;
  body.Move(Isometry3d(Eigen::Translation3d(-hip_m.x(), 0, -hip_m.z())));
}

}  // namespace stride
