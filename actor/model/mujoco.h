// Ownership of MuJoCo's objects, and its errors.
#ifndef STRIDE_ACTOR_MODEL_MUJOCO_H_
#define STRIDE_ACTOR_MODEL_MUJOCO_H_

// MuJoCo's hooks for AddressSanitizer need a library built with it, and do not compile with GCC.
#define MUJOCO_INCLUDE_MJSAN_H_
#include <mujoco/mujoco.h>

#include <memory>
#include <stdexcept>

#include "common/base/geometry.h"

namespace stride {

struct MujocoDeleter {
  void operator()(mjSpec* spec) const { mj_deleteSpec(spec); }
  void operator()(mjModel* model) const { mj_deleteModel(model); }
  void operator()(mjData* data) const { mj_deleteData(data); }
};
template <typename T>
using Owned = std::unique_ptr<T, MujocoDeleter>;

struct MujocoError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// By default MuJoCo writes a log into the working folder and exits. After this it is silent, and
// throws MujocoError.
inline void TameMujoco() {
  [[maybe_unused]] static const auto kPrevious = mju_setLogHandler([](const mjLogMessage* message) {
    if (message->level == mjLOG_ERROR) throw MujocoError(message->subject);
  });
}

inline Vector3 VectorAt(const mjtNum* array, int index = 0) {
  return {array[3 * index], array[3 * index + 1], array[3 * index + 2]};
}

inline Quaternion QuaternionAt(const mjtNum* array, int index = 0) {
  return {array[4 * index], array[4 * index + 1], array[4 * index + 2], array[4 * index + 3]};
}

}  // namespace stride

#endif  // STRIDE_ACTOR_MODEL_MUJOCO_H_
