#ifndef STRIDE_ACTOR_MODEL_MESH_FILE_H_
#define STRIDE_ACTOR_MODEL_MESH_FILE_H_

#include <optional>
#include <string_view>
#include <vector>

#include "common/base/files.h"

namespace stride {

// The file that a model at `path` means by this name, which may be a package:// or file:// address.
// Empty if there is none.
Path FindMesh(const Path& path, std::string_view name, const Path& mesh_folder = {});

// Three numbers for each vertex, and three vertices for each face.
struct Mesh {
  std::vector<float> vertices;
  std::vector<int> faces;
};

// Nothing if the file is missing, or is not an STL, OBJ or COLLADA file that can be read.
std::optional<Mesh> ReadMesh(const Path& file);

}  // namespace stride

#endif  // STRIDE_ACTOR_MODEL_MESH_FILE_H_
