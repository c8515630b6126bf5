#ifndef STRIDE_SERVICES_CLI_HELP_FORMAT_H_
#define STRIDE_SERVICES_CLI_HELP_FORMAT_H_

#include <CLI/CLI.hpp>

namespace stride {

// Lists the commands by what they are for, and each flag with only its value, default and purpose.
// Call it once the commands are all there.
void FormatHelp(CLI::App* app);

}  // namespace stride

#endif  // STRIDE_SERVICES_CLI_HELP_FORMAT_H_
