#include <nanobind/stl/string.h>

#include "services/platform/build_id.h"
#include "services/platform/process.h"
#include "services/python/binding.h"

NB_MODULE(_core, module) {  // NOLINT
  module.attr("version") = std::string(stride::kVersion);
  module.def("set_configs", [](const std::string& folder) { stride::ConfigsPath() = folder; });
  module.def("usable_cores", [] { return stride::UsableCores(); });
  stride::BindEnvironment(module);
  stride::BindPolicy(module);
}
