// The bands of velocity commands that a test covers, each of which is judged by itself.
#ifndef STRIDE_COMMON_TASK_COMMAND_BANDS_H_
#define STRIDE_COMMON_TASK_COMMAND_BANDS_H_

#include <optional>
#include <string_view>

#include "common/policy/sensor_frame.h"
#include "stride/v1/evaluation.pb.h"

namespace stride {

// In the order that they are shown.
inline constexpr std::string_view kBands[] = {"standing", "slow",     "forward", "fast",
                                              "backward", "sideways", "turning", "on_the_spot"};

struct BandCommand {
  Command command;
  std::string_view band{};
  // It goes to the right, in a band that goes both ways.
  bool mirrored = false;
};

// Whether the conditions name commands, in place of the bands.
inline bool GivesCommands(const v1::Conditions& conditions) {
  return conditions.has_vx_m_s() || conditions.has_vy_m_s() || conditions.has_yaw_rate_rad_s();
}

// How many bands a policy with these ranges has; at least one.
int BandCount(const v1::TrainedRanges& trained);

// What is asked in episode `index` of a test. Episodes take the bands in turn, and each band's are
// spread evenly over it.
BandCommand TestCommand(const v1::TestSlice& test, int index);

// What the policy is given for that: as on a robot, unless the conditions say otherwise.
Command GivenCommand(const v1::TestSlice& test, const Command& asked);

// The commands that both were trained for. Nothing if there are none.
std::optional<v1::TrainedRanges> CommonRanges(const v1::TrainedRanges& a,
                                              const v1::TrainedRanges& b);

}  // namespace stride

#endif  // STRIDE_COMMON_TASK_COMMAND_BANDS_H_
