#ifndef STRIDE_SERVICES_RPC_CERTIFICATES_H_
#define STRIDE_SERVICES_RPC_CERTIFICATES_H_

#include "common/base/files.h"

namespace stride {

// Makes `folder`/authority if it is not there, and a folder for each role that has none, with
// ca.crt, tls.crt and tls.key. Never overwrites. Returns the roles that it made.
absl::StatusOr<std::vector<std::string>> MakeCertificates(const Path& folder, int days);

}  // namespace stride

#endif  // STRIDE_SERVICES_RPC_CERTIFICATES_H_
