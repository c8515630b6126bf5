// The robot library, as a robot would run it, against a simulated robot.
#ifndef STRIDE_SERVICES_REHEARSAL_REHEARSAL_H_
#define STRIDE_SERVICES_REHEARSAL_REHEARSAL_H_

#include <optional>
#include <string>
#include <vector>

#include "deploy/controller.h"
#include "services/evaluation/footstep_request.h"
#include "services/evaluation/subject.h"
#include "services/rehearsal/simulated_robot.h"

namespace stride {

struct RehearsalOptions {
  // Empty runs the policy locally, faster than real time. Otherwise query mode, in real time.
  std::string server;
  Path certs;
  bool cache = true;
  double loss = 0, network_delay_ms = 0;
  // Runs stride-drive for this kind of robot in place of the library, with these flags, against a
  // robot of this revision or else of the policy's first.
  std::string driver, revision;
  std::vector<std::string> driver_flags;
  // Plays the chirp on the hanging robot in place of walking.
  bool excite = false;
  v1::Conditions conditions;
  FootstepRequest footsteps;
  bool shuffle_joints = false;
  int episodes = 1;
  double length_s = 20;
  std::optional<double> stop_commands_at_s;
  Mishap mishap = Mishap::kNone;
  double mishap_at_s = 4;
  uint64_t seed = 0;
  // A flight log to write, or empty.
  Path record;
};

struct RehearsalResult {
  // While commands came.
  std::vector<v1::EpisodeMeasures> episodes;
  // Whether, with commands stopped, every episode ended still and on both feet.
  bool stands = true;
  // The last, in any episode.
  Fault fault = Fault::kNone;
  // What went wrong in starting, running or stopping, each once.
  std::vector<std::string> failures;
  // The first episode's changes of state.
  std::vector<std::string> events;
  // What stride-drive printed in that episode.
  std::vector<std::string> driver_output;
  // The longest time from a mishap until the motors were damped, if they always were.
  std::optional<double> reaction_s;
  double peak_torque_share = 0;
  std::string policy_sha256;
  Controller::Counts counts;
  // Wall time of the calls of Controller::Step that ran the policy, and of queries.
  std::vector<double> steps_s, round_trips_s;
};

// The subject is `policy`, which the robot has at boot, on the model to simulate.
absl::StatusOr<RehearsalResult> Rehearse(const std::shared_ptr<const Policy>& policy,
                                         const Subject& subject, const RehearsalOptions& options);

}  // namespace stride

#endif  // STRIDE_SERVICES_REHEARSAL_REHEARSAL_H_
