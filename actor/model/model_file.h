// What reading a maker's MJCF or URDF needs, whether to import it or to test a policy on it.
#ifndef STRIDE_ACTOR_MODEL_MODEL_FILE_H_
#define STRIDE_ACTOR_MODEL_MODEL_FILE_H_

#include <optional>
#include <string>
#include <vector>

#include "actor/model/mujoco.h"
#include "common/base/files.h"
#include "common/base/status.h"

namespace stride {

std::vector<mjsElement*> ElementsOf(const mjSpec* spec, mjtObj type);

// A shape with MuJoCo's own defaults, whatever the robot's file has made them.
mjsGeom* AddPlainGeom(mjsBody* body);

// MuJoCo's reading of either format, with no link fused to another.
absl::StatusOr<Owned<mjSpec>> ParseModelFile(const Path& path);
absl::StatusOr<Owned<mjModel>> CompileModel(mjSpec* spec);

// Removes textures, and the meshes that cannot be read with their shapes. Returns those meshes'
// names. Refuses to remove one that a link's mass comes from.
absl::StatusOr<std::vector<std::string>> DropUnreadableAssets(const Path& path, mjSpec* spec);

// The least that the joint or any of its actuators allows; zero if none says.
double TorqueLimitNm(const mjModel& model, int joint);
bool ActsOn(const mjModel& model, int actuator, int joint);

}  // namespace stride

#endif  // STRIDE_ACTOR_MODEL_MODEL_FILE_H_
