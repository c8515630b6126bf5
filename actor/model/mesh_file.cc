#include "actor/model/mesh_file.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <cmath>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"

namespace stride {

Path FindMesh(const Path& path, std::string_view name, const Path& mesh_folder) {
  const Path own_folder = std::filesystem::absolute(path).parent_path();
  std::vector<Path> candidates;
  absl::ConsumePrefix(&name, "file://");
  if (absl::ConsumePrefix(&name, "package://")) {
    // A package's root is some folder above the file, with or without the package's name.
    for (Path folder = own_folder; folder.has_relative_path(); folder = folder.parent_path())
      candidates.insert(candidates.end(),
                        {folder / name, folder / name.substr(name.find('/') + 1)});
  } else {
    candidates = {own_folder / mesh_folder / name, own_folder / name};
  }
  if (!mesh_folder.empty()) candidates.push_back(own_folder / mesh_folder / Path(name).filename());
  std::error_code ignored;
  const auto found = std::ranges::find_if(candidates, [&](const Path& file) {
    return std::filesystem::is_regular_file(file, ignored);
  });
  return found == candidates.end() ? Path() : *found;
}

std::optional<Mesh> ReadMesh(const Path& file) {
  const std::string kind = absl::AsciiStrToLower(file.extension().string());
  if (kind != ".stl" && kind != ".obj" && kind != ".dae") return std::nullopt;
  Assimp::Importer importer;
  // Robots' files take a mesh's axes as they are. Normals would keep equal vertices apart.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  importer.SetPropertyInteger(AI_CONFIG_PP_RVC_FLAGS,
                              aiComponent_NORMALS | aiComponent_COLORS | aiComponent_TEXCOORDS);
  const aiScene* scene = importer.ReadFile(
      file.string(), aiProcess_RemoveComponent | aiProcess_Triangulate |
                         aiProcess_PreTransformVertices | aiProcess_JoinIdenticalVertices);
  if (scene == nullptr) return std::nullopt;
  Mesh mesh;
  for (const aiMesh* part : std::span(scene->mMeshes, scene->mNumMeshes)) {
    const int first = static_cast<int>(mesh.vertices.size() / 3);
    for (const aiVector3D& vertex : std::span(part->mVertices, part->mNumVertices))
      mesh.vertices.insert(mesh.vertices.end(), {vertex.x, vertex.y, vertex.z});
    for (const aiFace& face : std::span(part->mFaces, part->mNumFaces)) {
      for (int i = 0; i < 3 && face.mNumIndices == 3; ++i)
        mesh.faces.push_back(first + static_cast<int>(face.mIndices[i]));
    }
  }
  if (mesh.faces.size() < 12 ||
      !std::ranges::all_of(mesh.vertices, [](float value) { return std::isfinite(value); }))
    return std::nullopt;
  return mesh;
}

}  // namespace stride
