#include "tests/deploy/rig.h"

namespace stride {

namespace {

using testing::HasSubstr;

void Answer(QueryLink& link, uint64_t sequence, float action) {
  link.replies.draft() = {sequence, {action, action}};
  link.replies.Publish();
}

TEST(QueryModeTest, ATimelyReplyIsUsedAndALateOrBadOneCoveredByTheCache) {
  const auto link = std::make_shared<QueryLink>();
  Rig rig, local;
  rig.Start(Queried(link, true));
  local.Start();
  const double& hip_rad = rig.written.joints[Rig::kHip].target_rad;
  rig.Run(0.01);
  EXPECT_EQ(hip_rad, local.written.joints[Rig::kHip].target_rad);

  rig.Run(0.01);
  ASSERT_TRUE(link->queries.Fetch());
  EXPECT_TRUE(link->queries.latest().has_memory);
  Answer(*link, 1, 3);
  rig.Run(0.002);
  EXPECT_EQ(rig.controller.counts().server_steps, 0) << "a late reply is dropped";
  Answer(*link, 2, 2);
  rig.Run(0.002);
  EXPECT_FLOAT_EQ(hip_rad, 0.6);

  rig.Run(0.016);
  ASSERT_TRUE(link->queries.Fetch());
  EXPECT_FALSE(link->queries.latest().has_memory);
  EXPECT_EQ(link->queries.latest().applied_action[0], 2);
  Answer(*link, 3, NAN);
  EXPECT_EQ(rig.Run(0.01), State::kRunning);
  EXPECT_EQ(rig.controller.counts().covered_steps, 2);
}

TEST(QueryModeTest, WithNoCacheALateReplyDamps) {
  Rig rig;
  rig.Start(Queried(std::make_shared<QueryLink>(), false));
  EXPECT_EQ(rig.Run(0.01), State::kDamping);
  EXPECT_EQ(rig.controller.fault(), Fault::kNoAction);
  ExpectDamped(rig);
}

TEST(QueryModeTest, OnlyACacheWithTheSameChecksumMayCover) {
  PolicySource source = Queried(std::make_shared<QueryLink>(), true);
  source.local = SmallPolicy(2);
  EXPECT_THAT(Rig().controller.SetPolicy(source).message(), HasSubstr("checksum"));
}

TEST(QueryModeTest, IsRefusedIfItsWaitIsLongerThanAnyDelayInTraining) {
  PolicySource source = Queried(std::make_shared<QueryLink>(), true);
  source.trained.set_max_actuation_delay_ms(5);
  EXPECT_THAT(Rig().controller.SetPolicy(source).message(), HasSubstr("at most 5 ms"));
  EXPECT_TRUE(Rig({.reply_deadline_s = 0.005}).controller.SetPolicy(source).ok());
}

}  // namespace

}  // namespace stride
