// The manual's pages that are made from tables in the source.
#ifndef STRIDE_SERVICES_CLI_REFERENCE_PAGES_H_
#define STRIDE_SERVICES_CLI_REFERENCE_PAGES_H_

#include <string>

namespace stride {

// docs/reward-terms.md: the terms, and then the signals.
std::string TermsPage();

}  // namespace stride

#endif  // STRIDE_SERVICES_CLI_REFERENCE_PAGES_H_
