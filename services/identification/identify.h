#ifndef STRIDE_SERVICES_IDENTIFICATION_IDENTIFY_H_
#define STRIDE_SERVICES_IDENTIFICATION_IDENTIFY_H_

#include <string>
#include <vector>

#include "common/base/files.h"

namespace stride {

struct IdentifyOptions {
  std::vector<Path> logs;
  // The task is the one that the written task extends.
  std::string robot, task = "robust";
  Path out, validation;
  bool as_json = false;
};

// Writes robot.yaml, robot.xml, task.yaml and report.html into `options.out`.
absl::Status IdentifyCommand(const IdentifyOptions& options);

}  // namespace stride

#endif  // STRIDE_SERVICES_IDENTIFICATION_IDENTIFY_H_
