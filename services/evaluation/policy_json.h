#ifndef STRIDE_SERVICES_EVALUATION_POLICY_JSON_H_
#define STRIDE_SERVICES_EVALUATION_POLICY_JSON_H_

#include "common/policy/policy.h"
#include "services/platform/json.h"

namespace stride {

// What `stride inspect` says of a policy file.
Json PolicyJson(const Policy& policy);

}  // namespace stride

#endif  // STRIDE_SERVICES_EVALUATION_POLICY_JSON_H_
