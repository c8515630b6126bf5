// Unitree's messages, their topics and their checksum.
#ifndef STRIDE_DEPLOY_DRIVERS_UNITREE_MESSAGES_H_
#define STRIDE_DEPLOY_DRIVERS_UNITREE_MESSAGES_H_

#include <dds/dds.h>

#include <span>

#include "deploy/drive/remote.h"
#include "unitree.h"

namespace stride {

using LowCommand = unitree_hg_msg_dds__LowCmd_;
using LowState = unitree_hg_msg_dds__LowState_;
using BatteryState = unitree_hg_msg_dds__BmsState_;
using ApiRequest = unitree_api_msg_dds__Request_;
using ApiResponse = unitree_api_msg_dds__Response_;

template <typename Message>
struct Topic {
  const char* name;
  const dds_topic_descriptor_t* type;
};
inline constexpr Topic<LowCommand> kCommandTopic{"rt/lowcmd", &unitree_hg_msg_dds__LowCmd__desc},
    kArmTopic{"rt/arm_sdk", &unitree_hg_msg_dds__LowCmd__desc};
inline constexpr Topic<LowState> kStateTopic{"rt/lowstate", &unitree_hg_msg_dds__LowState__desc};
inline constexpr Topic<BatteryState> kBatteryTopic{"rt/lf/bmsstate",
                                                   &unitree_hg_msg_dds__BmsState__desc};
inline constexpr Topic<ApiRequest> kSwitcherRequestTopic{"rt/api/motion_switcher/request",
                                                         &unitree_api_msg_dds__Request__desc};
inline constexpr Topic<ApiResponse> kSwitcherResponseTopic{"rt/api/motion_switcher/response",
                                                           &unitree_api_msg_dds__Response__desc};
// The motion switcher's calls.
inline constexpr int64_t kAskMode = 1001, kReleaseMode = 1003;

// CRC-32/MPEG-2, with each word entering from its most significant bit.
uint32_t UnitreeCrc(std::span<const uint32_t> words);
// Of a message as it lies in memory, with its padding taken as zero and without its own `crc`.
uint32_t CrcOf(const LowCommand& command);
uint32_t CrcOf(const LowState& state);

// The remote is disconnected if all its bytes are zero.
Remote RemoteIn(const LowState& state);
void SetRemote(const Remote& remote, LowState* state);

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVERS_UNITREE_MESSAGES_H_
