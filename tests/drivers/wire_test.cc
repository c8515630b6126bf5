// Messages that Unitree's Python SDK serialised, with the CRCs that its own library gave them.
#include <dds/ddsi/ddsi_cdrstream.h>
#include <gmock/gmock.h>

#include "common/base/files.h"
#include "deploy/drivers/unitree/messages.h"

namespace stride {

namespace {

template <typename Message>
Message Decoded(const Topic<Message>& topic, const char* file) {
  constexpr size_t kHeaderBytes = 4;
  const std::string bytes =
      ReadFile(Path(__FILE__).parent_path() / "../fixtures/unitree" / file, 1 << 16)
          .value()
          .substr(kHeaderBytes);
  dds_istream_t stream{};
  dds_istream_init(&stream, bytes.size(), bytes.data(), 1);
  Message message{};
  dds_stream_read(&stream, reinterpret_cast<char*>(&message), topic.type->m_ops);
  EXPECT_EQ(stream.m_index, bytes.size());
  return message;
}

TEST(UnitreeWireTest, AStateOfTheirsIsReadRightlyAndItsCrcAgrees) {
  const LowState state = Decoded(kStateTopic, "low_state.cdr");
  EXPECT_EQ(state.tick, 123456);
  EXPECT_THAT(state.imu_state.gyroscope, testing::ElementsAre(0.125, 0.25, -0.5));
  EXPECT_EQ(state.motor_state[28].q, 1.75);
  EXPECT_THAT(state.motor_state[28].temperature, testing::ElementsAre(58, 68));
  EXPECT_EQ(state.motor_state[7].motorstate, 1);
  EXPECT_EQ(state.wireless_remote[39], 39);
  EXPECT_EQ(CrcOf(state), state.crc);
}

TEST(UnitreeWireTest, ACommandOfTheirsIsReadRightlyAndItsCrcAgrees) {
  const LowCommand command = Decoded(kCommandTopic, "low_command.cdr");
  EXPECT_EQ(command.mode_machine, 5);
  EXPECT_THAT(command.motor_cmd[28], testing::FieldsAre(1, 1.75, 0, 0, 68, 2, 0));
  EXPECT_EQ(CrcOf(command), command.crc);
}

}  // namespace

}  // namespace stride
