#include "services/evaluation/tour_assessment.h"

#include <numeric>

#include "actor/evaluation/tour.h"
#include "services/evaluation/local_runner.h"
#include "services/platform/resolve_names.h"

namespace stride {

namespace {

constexpr double kLeastCompleted = 0.95;

// With Student's interval, held to what the measure can be.
void AddMean(const char* key, const std::vector<double>& values, double most, Json* result) {
  const double count = values.size(),
               mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  (*result)[key] = values.empty() ? Json() : Json(mean);
  Json& interval = (*result)["intervals"][key];
  if (count < 2) return;
  double squares = 0;
  for (const double value : values) squares += Square(value - mean);
  // The 97.5th percentile of Student's t, to within 1%.
  const double freedom = count - 1, t = freedom == 1
                                            ? 12.71
                                            : 1.96 + 2.37 / freedom + 2.82 / Square(freedom) +
                                                  3.6 / std::pow(freedom, 3);
  const double half_width = t * std::sqrt(squares / freedom / count);
  interval = {std::max(0.0, mean - half_width), std::min(most, mean + half_width)};
}

}  // namespace

absl::StatusOr<Json> AssessTour(const Subject& subject, const SteeringGains& gains,
                                const AssessOptions& options) {
  // A policy from before robot files had the key still gets the benchmark's robot.
  v1::TourSetup setup = subject.compiled->bundle.robot().tour();
  if (setup.ByteSizeLong() == 0) setup = ShippedRobot(subject.policy->interface().robot()).tour();
  ABSL_ASSIGN_OR_RETURN(const auto robot, TourRobot(*subject.compiled, setup));
  const int side_by_side = options.batched ? kLanes : 1;
  std::vector<TourRun> runs(options.episodes);
  OnAllCores((runs.size() + side_by_side - 1) / side_by_side, [&] {
    const auto tour = std::make_shared<Tour>(
        subject.compiled, robot, options.batched ? v1::ENGINE_BATCHED : v1::ENGINE_MUJOCO, gains,
        subject.tests().trained);
    return [&, tour](size_t batch) {
      const int first = static_cast<int>(batch) * side_by_side;
      std::ranges::copy(tour->Run(subject.policy->network(), options.seed, first,
                                  std::min(side_by_side, options.episodes - first)),
                        runs.begin() + first);
    };
  });

  std::vector<double> survivals_s, errors_cm, errors_deg, energies_kj;
  for (const TourRun& run : runs) {
    survivals_s.push_back(run.survival_s);
    errors_cm.push_back(100 * run.position_error_m);
    errors_deg.push_back(run.yaw_error_rad * 360 / kTwoPi);
    if (run.completed) energies_kj.push_back(run.energy_j / 1000);
  }
  const double completed = static_cast<double>(energies_kj.size()) / options.episodes;
  Json result{
      {"episodes", options.episodes}, {"completed", completed}, {"failures", Json::array()}};
  if (completed < kLeastCompleted)
    result["failures"].push_back("tour: under 95% of the tours are completed");
  result["intervals"]["completed"] = ConfidenceInterval(completed, options.episodes);
  AddMean("survival_s", survivals_s, kTourWaypoints * kWaypointS, &result);
  AddMean("position_error_cm", errors_cm, INFINITY, &result);
  AddMean("yaw_error_deg", errors_deg, 180, &result);
  AddMean("energy_kj", energies_kj, INFINITY, &result);
  result.update(ProvenanceJson(subject, options.batched));
  const bool arms = std::ranges::any_of(
      robot->joints, [](const JointSpec& joint) { return Covers("arms", joint); });
  result["notes"].push_back(arms ? "The tour moves the arms, with gains of its own."
                                 : "This model has no arms to move, which makes the tour easier.");
  return result;
}

}  // namespace stride
