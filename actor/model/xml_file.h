#ifndef STRIDE_ACTOR_MODEL_XML_FILE_H_
#define STRIDE_ACTOR_MODEL_XML_FILE_H_

#include <string>

#include "common/base/files.h"

namespace stride {

// The text of a maker's file in UTF-8, from that or from UTF-16.
absl::StatusOr<std::string> ReadXmlText(const Path& path);

// A URDF in the older terms that MuJoCo reads: `rpy` for `quat_xyzw`, and whole inertias in their
// links' frames. Any other text comes back as it is.
std::string InPlainUrdf(std::string text);

}  // namespace stride

#endif  // STRIDE_ACTOR_MODEL_XML_FILE_H_
