#include "deploy/drivers/unitree/messages.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>

namespace stride {

namespace {

static_assert(sizeof(LowCommand) == 1004 && sizeof(LowState) == 2092 &&
              std::endian::native == std::endian::little);

constexpr auto kCrcTable = [] {
  std::array<uint32_t, 256> table{};
  for (uint32_t byte = 0; byte < table.size(); ++byte) {
    uint32_t crc = byte << 24;
    for (int bit = 0; bit < 8; ++bit) crc = (crc << 1) ^ ((crc >> 31) * 0x04C11DB7U);
    table[byte] = crc;
  }
  return table;
}();

// A message's words, in which the padding can be cleared.
template <typename Message>
struct Words {
  explicit Words(const Message& message) { std::memcpy(all.data(), &message, sizeof all); }
  // Keeps this many bytes of the word at this offset.
  void Keep(size_t offset, int bytes) { all[offset / 4] &= (1U << (8 * bytes)) - 1; }

  std::array<uint32_t, sizeof(Message) / 4 - 1> all{};
};

struct RemoteBytes {
  uint16_t header, keys;
  float left_x, right_x, right_y, l2, left_y;
  std::array<uint8_t, 16> unused;
};
static_assert(sizeof(RemoteBytes) == sizeof(LowState::wireless_remote));
constexpr int kStart = 1 << 2, kSelect = 1 << 3, kA = 1 << 8, kB = 1 << 9, kX = 1 << 10;
constexpr uint16_t kRemoteHeader = 0x5155;

}  // namespace

uint32_t UnitreeCrc(std::span<const uint32_t> words) {
  uint32_t crc = 0xFFFFFFFF;
  for (const uint32_t word : words) {
    crc ^= word;
    for (int byte = 0; byte < 4; ++byte) crc = (crc << 8) ^ kCrcTable[crc >> 24];
  }
  return crc;
}

uint32_t CrcOf(const LowCommand& command) {
  Words words(command);
  words.Keep(offsetof(LowCommand, mode_pr), 2);
  for (size_t i = 0; i < std::size(command.motor_cmd); ++i)
    words.Keep(offsetof(LowCommand, motor_cmd) + i * sizeof command.motor_cmd[0], 1);
  return UnitreeCrc(words.all);
}

uint32_t CrcOf(const LowState& state) {
  Words words(state);
  words.Keep(offsetof(LowState, mode_pr), 2);
  words.Keep(offsetof(LowState, imu_state.temperature), 2);
  for (size_t i = 0; i < std::size(state.motor_state); ++i)
    words.Keep(offsetof(LowState, motor_state) + i * sizeof state.motor_state[0], 1);
  return UnitreeCrc(words.all);
}

Remote RemoteIn(const LowState& state) {
  const auto bytes = std::bit_cast<RemoteBytes>(state.wireless_remote);
  return {.connected = std::ranges::max(state.wireless_remote) > 0,
          .forward = bytes.left_y,
          .left = -bytes.left_x,
          .turn = -bytes.right_x,
          .arm = (bytes.keys & kStart) != 0,
          .run = (bytes.keys & kA) != 0,
          .hold = (bytes.keys & kX) != 0,
          .stop = (bytes.keys & (kB | kSelect)) != 0};
}

void SetRemote(const Remote& remote, LowState* state) {
  RemoteBytes bytes{};
  if (remote.connected) {
    bytes.header = kRemoteHeader;
    bytes.keys = (remote.arm ? kStart : 0) | (remote.run ? kA : 0) | (remote.hold ? kX : 0) |
                 (remote.stop ? kSelect : 0);
    bytes.left_y = static_cast<float>(remote.forward);
    bytes.left_x = static_cast<float>(-remote.left);
    bytes.right_x = static_cast<float>(-remote.turn);
  }
  std::memcpy(state->wireless_remote, &bytes, sizeof bytes);
}

}  // namespace stride
