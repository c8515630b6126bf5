// A maker's own MJCF or URDF, to test a policy on in place of the model that it was trained on.
#ifndef STRIDE_ACTOR_MODEL_MAKERS_MODEL_H_
#define STRIDE_ACTOR_MODEL_MAKERS_MODEL_H_

#include <memory>
#include <string>
#include <vector>

#include "actor/model/robot_model.h"
#include "common/base/files.h"

namespace stride {

struct ModelRequest {
  Path file;
  // Each is JOINTS=KP,KD, with joints chosen as in a task.
  std::vector<std::string> holds{};
  // A robot file whose held joints give the pose and gains of those that the policy does not know.
  v1::Robot known{};
  // The most vertices of a mesh's convex hull; -1 for all.
  int hull_vertices = -1;
};

struct MakersModel {
  // Matches joints by name. `own` is the bundle's robot.
  static absl::StatusOr<std::shared_ptr<const MakersModel>> Load(const ModelRequest& request,
                                                                 v1::TaskBundle bundle,
                                                                 const RobotModel& own);

  std::string name;
  // The robot alone, floating, with spheres that mark its soles.
  Owned<mjSpec> spec;
  // The task, with a robot file that describes `spec`.
  v1::TaskBundle bundle;
  // 500 Hz, or the file's own if that is faster.
  double rate_hz = 0;
  // What is missing from the file, and all that was added to it.
  std::vector<std::string> notes;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_MODEL_MAKERS_MODEL_H_
