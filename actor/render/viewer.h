#ifndef STRIDE_ACTOR_RENDER_VIEWER_H_
#define STRIDE_ACTOR_RENDER_VIEWER_H_

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "actor/env/simulation.h"
#include "actor/physics/mujoco/mujoco_scene.h"
#include "common/footsteps/planner.h"

struct GLFWwindow;

namespace stride {

// Draws lane 0 of a simulation with a camera that follows the robot, in a window or off screen. One
// at a time, on the main thread. The simulation must outlive it.
class Viewer {
 public:
  static absl::StatusOr<std::unique_ptr<Viewer>> Open(const Simulation& simulation, int width,
                                                      int height, bool window);
  ~Viewer();

  // Shows these in every drawing from now on.
  void Mark(FootstepPlan plan, std::vector<Obstacle> obstacles);
  void Draw(const std::string& caption);
  // Of the last drawing off screen: RGB, with the bottom row first.
  std::span<const unsigned char> Pixels();
  // Shows the last drawing. Returns the keys typed since the last call, in capitals; closing the
  // window types an escape.
  std::string Show();

 private:
  Viewer(const Simulation& simulation, GLFWwindow* window, mjrRect area, bool on_screen);
  void AddBox(const Vector3& centre_m, const Vector3& half_size_m, double yaw_rad,
              const std::array<float, 4>& rgba);
  void AddFloorTiles();
  void RepeatTerrain();
  void AddSky();
  void AddMarks();
  void AddPunch();

  const Simulation& simulation_;
  MujocoScene shown_;
  GLFWwindow* window_;
  mjrRect area_;
  bool on_screen_;
  mjvCamera camera_{};
  mjvOption options_{};
  mjvScene scene_{};
  mjrContext context_{};
  std::vector<unsigned char> pixels_;
  std::string typed_;
  FootstepPlan plan_;
  std::vector<Obstacle> obstacles_;
  // The last punch, which is drawn for longer than it lasts.
  int punched_body_ = 0, punch_frames_left_ = 0;
  Vector3 punch_world_n_{};
};

}  // namespace stride

#endif  // STRIDE_ACTOR_RENDER_VIEWER_H_
