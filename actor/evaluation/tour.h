// The tour: waypoints to walk to under punches, while another program moves the arms. Its rules are
// those of the public benchmark rhoyn/teleop-walking-benchmark, scaled from the G1 to any robot.
#ifndef STRIDE_ACTOR_EVALUATION_TOUR_H_
#define STRIDE_ACTOR_EVALUATION_TOUR_H_

#include <memory>
#include <vector>

#include "actor/env/commands/waypoint_steering.h"
#include "actor/env/environment.h"
#include "actor/evaluation/arm_poses.h"
#include "actor/physics/mujoco/mujoco_scene.h"

namespace stride {

inline constexpr int kTourWaypoints = 18;
inline constexpr double kWaypointS = 5;
// The benchmark's meshes have convex hulls of this many vertices.
inline constexpr int kTourHullVertices = 8;

struct TourRun {
  // Until the fall, or the whole tour.
  double survival_s = 0;
  bool completed = false;
  // Means over the waypoints, each taken at its end or at the fall.
  double position_error_m = 0, yaw_error_rad = 0;
  double energy_j = 0;
};

// The task's test robot as the tour sets it up: in its stance, with its full torque, and with its
// arms on the gains of the program that moves them.
absl::StatusOr<std::shared_ptr<const RobotModel>> TourRobot(const CompiledTask& compiled,
                                                            const v1::TourSetup& setup);

// Runs tours side by side. For one thread.
class Tour {
 public:
  // `robot` is from TourRobot. Commands are held to `trained`.
  Tour(const std::shared_ptr<const CompiledTask>& compiled,
       const std::shared_ptr<const RobotModel>& robot, v1::Engine engine,
       const SteeringGains& gains, v1::TrainedRanges trained);

  // Runs `first` and those after it, at most kLanes of them.
  std::vector<TourRun> Run(const Network& network, uint64_t seed, int first, int count);

 private:
  struct Punch {
    int body = 0, frame_body = 0, steps_left = 0;
    // In the frame of `frame_body`.
    Vector3 force_n{};
  };
  struct Lane {
    Random waypoint_draws, arm_draws, punch_draws;
    JointValues arms_from_rad, arms_to_rad;
    WaypointSteering steering{};
    Punch punch{};
    int waypoints_scored = 0;
    TourRun run{};
  };

  // Before control step `step`.
  void Steer(int lane, int step);
  void MoveArms(int lane, int step);
  void DrawPunch(int lane, int waypoint);
  // Before each physics step.
  void AimPunch(int lane);
  // After the first physics step of a control step, which began with this motion.
  void AddEnergy(int lane, const Motion& before);
  void ScoreWaypoint(int lane);
  int Steps(double duration_s) const;

  const SteeringGains gains_;
  const v1::TrainedRanges trained_;
  const ControlPath& path_;
  Environment environment_;
  const RobotModel& robot_;
  ArmPoses arms_;
  MujocoScene kinematics_;
  std::vector<Lane> lanes_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_EVALUATION_TOUR_H_
