#include "actor/identification/motor_fit.h"

#include <Eigen/Cholesky>
#include <cmath>
#include <numeric>

namespace stride {

namespace {

using Eigen::MatrixXd, Eigen::MatrixXf, Eigen::VectorXd, Eigen::VectorXf;

constexpr int kMostIterations = 12;
constexpr double kLongestDelayS = 0.1, kLeastNoiseRad = 1e-5;
// Errors of the model last about this many samples, so those tell no more than one does.
constexpr int kBlockSamples = 25;

// One unknown. The fit works in its `scale`, which is also how far the model's value is trusted.
struct Unknown {
  double& In(MotorModel& model) const {
    return joint < 0 ? model.delay_s : model.joints[joint][quantity];
  }

  int joint, quantity;
  double scale, least, most;
};

std::vector<Unknown> UnknownsOf(const RobotModel& robot, const std::vector<int>& logged) {
  const MotorModel start = MotorModel::Of(robot);
  std::vector<Unknown> unknowns;
  for (const int j : logged) {
    const auto& [inertia, damping, friction, gain, offset] = start.joints[j];
    const JointSpec& spec = robot.joints[j];
    unknowns.insert(
        unknowns.end(),
        {{j, MotorModel::kRotorInertia, 2 * inertia + 1e-4 * spec.kp, 1e-6, INFINITY},
         {j, MotorModel::kDamping, 2 * damping + 0.25 * spec.kd, 0, INFINITY},
         // A joint without friction has no row for it in the engine.
         {j, MotorModel::kFriction, 2 * friction + 0.01 * spec.torque_limit_nm, 1e-4, INFINITY},
         {j, MotorModel::kGain, 0.3, 0.2, 5},
         {j, MotorModel::kOffset, 0.05, -0.5, 0.5}});
  }
  unknowns.push_back({-1, 0, 0.02, 0, kLongestDelayS});
  return unknowns;
}

class Fitter {
 public:
  Fitter(const std::shared_ptr<const RobotModel>& robot, std::span<const JointLog> logs,
         const ForEach& for_each)
      : robot_(robot), logs_(logs), for_each_(for_each), prior_(MotorModel::Of(*robot)) {
    for (int j = 0; j < std::ssize(robot->joints); ++j) {
      if (std::ranges::any_of(logs, [&](const JointLog& log) { return log.logged[j]; }))
        logged_.push_back(j);
    }
    unknowns_ = UnknownsOf(*robot, logged_);
    starts_.push_back(0);
    for (const JointLog& log : logs)
      starts_.push_back(starts_.back() + LogPlayer(robot, log).compared().size() * logged_.size());
  }

  absl::StatusOr<MotorFit> Fit() {
    MotorModel best = Start();
    VectorXf errors = Errors({best}).col(0);
    if (!errors.allFinite())
      return Invalid("the robot's simulation diverges under the logged targets and gains");
    MatrixXf slopes;
    MatrixXd curvature;
    for (int iteration = 0; iteration < kMostIterations; ++iteration) {
      Weigh(errors);
      slopes = Slopes(best, errors);
      MatrixXf lower = MatrixXf::Zero(slopes.cols(), slopes.cols());
      lower.selfadjointView<Eigen::Lower>().rankUpdate(slopes.transpose());
      curvature = MatrixXd(lower.cast<double>().selfadjointView<Eigen::Lower>());
      curvature.diagonal().array() += 1;
      const VectorXd gradient =
          (slopes.transpose() * weights_.cwiseProduct(errors)).cast<double>() + FromPrior(best);
      // A batch of dampings costs what one does.
      std::vector<MotorModel> tries;
      for (int i = 0; i < kLanes; ++i) {
        MatrixXd damped = curvature;
        damped.diagonal() *= 1 + 1e-8 * std::pow(4, i);
        tries.push_back(Moved(best, -damped.ldlt().solve(gradient)));
      }
      const MatrixXf tried = Errors(tries);
      const double before = Cost(best, errors);
      double least = before;
      for (int i = 0; i < kLanes; ++i) {
        if (const double cost = Cost(tries[i], tried.col(i)); cost < least) {
          least = cost;
          best = tries[i];
          errors = tried.col(i);
        }
      }
      if (least > 0.99 * before) break;
    }
    return MotorFit{best, Deviations(best, slopes, curvature, errors)};
  }

 private:
  // The model's values, with the best of a range of delays.
  MotorModel Start() const {
    std::vector<MotorModel> tries(kLanes, Moved(prior_, VectorXd::Zero(std::ssize(unknowns_))));
    for (int i = 0; i < kLanes; ++i) tries[i].delay_s = kLongestDelayS * Square(1.0 * i / kLanes);
    Eigen::Index best = 0;
    Errors(tries).colwise().squaredNorm().minCoeff<Eigen::PropagateNumbers>(&best);
    return tries[best];
  }

  MotorModel Moved(MotorModel model, const VectorXd& step) const {
    for (int i = 0; const Unknown& unknown : unknowns_) {
      double& value = unknown.In(model);
      value = std::clamp(value + step[i++] * unknown.scale, unknown.least, unknown.most);
    }
    return model;
  }

  VectorXd FromPrior(MotorModel model) {
    VectorXd distance(unknowns_.size());
    for (int i = 0; const Unknown& unknown : unknowns_)
      distance[i++] = (unknown.In(model) - unknown.In(prior_)) / unknown.scale;
    return distance;
  }

  double Cost(const MotorModel& model, const VectorXf& errors) {
    return weights_.cwiseProduct(errors).cast<double>().squaredNorm() +
           FromPrior(model).squaredNorm();
  }

  // A column for each model, with rows [log][sample][logged joint].
  MatrixXf Errors(const std::vector<MotorModel>& models) const {
    MatrixXf errors(starts_.back(), models.size());
    const size_t batches = (models.size() + kLanes - 1) / kLanes, joints = robot_->joints.size();
    for_each_(batches * logs_.size(), [&](size_t job) {
      const size_t first = job % batches * kLanes;
      const JointLog& log = logs_[job / batches];
      LogPlayer player(robot_, log);
      const auto played = player.Play(
          std::span(models).subspan(first, std::min<size_t>(kLanes, models.size() - first)));
      for (size_t lane = 0; lane < played.size(); ++lane) {
        float* out = &errors(starts_[job / batches], static_cast<Eigen::Index>(first + lane));
        for (size_t row = 0; const int sample : player.compared()) {
          for (const int j : logged_)
            *out++ = log.logged[j]
                         ? played[lane][row * joints + j] - log.samples[sample].angles_rad[j]
                         : 0;
          ++row;
        }
      }
    });
    return errors;
  }

  // Each joint counts by how well it can be predicted.
  void Weigh(const VectorXf& errors) {
    const auto by_joint = errors.reshaped(std::ssize(logged_), errors.size() / std::ssize(logged_));
    const VectorXf noise_rad =
        by_joint.array().square().rowwise().mean().sqrt().max(static_cast<float>(kLeastNoiseRad));
    weights_ = noise_rad.cwiseInverse().replicate(by_joint.cols(), 1);
  }

  MatrixXf Slopes(const MotorModel& model, const VectorXf& errors) const {
    // Large enough to stand clear of single precision's rounding.
    constexpr double kStep = 0.02;
    std::vector<MotorModel> moved(unknowns_.size(), model);
    for (size_t i = 0; i < moved.size(); ++i)
      unknowns_[i].In(moved[i]) += kStep * unknowns_[i].scale;
    MatrixXf slopes = Errors(moved);
    for (auto column : slopes.colwise()) {
      column = (column - errors).cwiseProduct(weights_) / kStep;
      if (!column.allFinite()) column.setZero();
    }
    return slopes;
  }

  // Errors of the model last from one sample to the next. This is the larger of two estimates that
  // allow for that: by the errors' autocorrelation, and by the scatter between blocks of time.
  MotorModel Deviations(const MotorModel& best, const MatrixXf& slopes, const MatrixXd& curvature,
                        const VectorXf& errors) const {
    const VectorXf weighted = weights_.cwiseProduct(errors);
    const Eigen::Index joints = std::ssize(logged_), samples = errors.size() / joints;
    const auto by_joint = weighted.reshaped(joints, samples);
    const VectorXf alike = by_joint.leftCols(samples - 1)
                               .cwiseProduct(by_joint.rightCols(samples - 1))
                               .rowwise()
                               .sum()
                               .cwiseQuotient(by_joint.rowwise().squaredNorm().cwiseMax(1e-9F));
    const MatrixXd covariance =
        curvature.ldlt().solve(MatrixXd::Identity(slopes.cols(), slopes.cols()));
    VectorXd blocked = VectorXd::Zero(slopes.cols());
    for (Eigen::Index row = 0; row < errors.size(); row += kBlockSamples * joints) {
      const Eigen::Index rows = std::min(kBlockSamples * joints, errors.size() - row);
      const VectorXf pull = slopes.middleRows(row, rows).transpose() * weighted.segment(row, rows);
      blocked += (covariance * pull.cast<double>()).cwiseAbs2();
    }
    MotorModel deviations{std::vector(prior_.joints.size(), MotorModel::Joint{})};
    for (MotorModel::Joint& joint : deviations.joints) joint.fill(INFINITY);
    for (int i = 0; const Unknown& unknown : unknowns_) {
      const double correlation = std::clamp<double>(
          unknown.joint < 0 ? alike.mean() : alike[i / MotorModel::kQuantities], 0, 0.99);
      unknown.In(deviations) =
          unknown.scale *
          std::sqrt(std::max(blocked[i], covariance(i, i) * (1 + correlation) / (1 - correlation)));
      ++i;
    }
    for (const int j : logged_) AddModelError(j, best, &deviations.joints[j]);
    return deviations;
  }

  // No length of log removes these. Friction is never quite constant, and what it gains with speed
  // passes for damping. A rotor is seen only in the sum with its links' inertia.
  void AddModelError(int joint, const MotorModel& best, MotorModel::Joint* deviations) const {
    constexpr double kFrictionSharePerRadS = 0.02, kInertiaShare = 0.002;
    double &damping = (*deviations)[MotorModel::kDamping],
           &inertia = (*deviations)[MotorModel::kRotorInertia];
    damping =
        std::hypot(damping, kFrictionSharePerRadS * best.joints[joint][MotorModel::kFriction]);
    inertia = std::hypot(inertia,
                         kInertiaShare * robot_->nominal->dof_M0[robot_->joints[joint].dof_index]);
  }

  const std::shared_ptr<const RobotModel> robot_;
  const std::span<const JointLog> logs_;
  const ForEach& for_each_;
  MotorModel prior_;
  std::vector<int> logged_;
  std::vector<Unknown> unknowns_;
  // Of each log's rows, and then their end.
  std::vector<Eigen::Index> starts_;
  VectorXf weights_;
};

}  // namespace

bool MotorFit::Determines(int joint, int quantity) const {
  return 3 * deviations.joints[joint][quantity] <=
         (quantity == MotorModel::kOffset ? 0.01 : 0.1 * values.joints[joint][quantity]);
}

bool MotorFit::DeterminesDelay() const { return 3 * deviations.delay_s <= 0.002; }

absl::StatusOr<MotorFit> FitMotors(const std::shared_ptr<const RobotModel>& robot,
                                   std::span<const JointLog> logs, const ForEach& for_each) {
  return Fitter(robot, logs, for_each).Fit();
}

std::vector<double> AngleErrorsRad(const JointLog& log, const std::vector<int>& compared,
                                   const std::vector<float>& played_rad) {
  std::vector<double> errors_rad(log.logged.size());
  for (size_t i = 0; const int sample : compared) {
    for (size_t j = 0; j < errors_rad.size(); ++j)
      errors_rad[j] += Square(played_rad[i++] - log.samples[sample].angles_rad[j]);
  }
  for (double& error_rad : errors_rad)
    error_rad = std::sqrt(error_rad / static_cast<double>(compared.size()));
  return errors_rad;
}

}  // namespace stride
