#include "learner/dispatch/work_queue.h"

#include <set>

#include "common/base/random.h"
#include "tests/support.h"

namespace stride {

namespace {

using Completion = WorkQueue::Completion;
using testing::Pair;

class WorkQueueTest : public testing::Test {
 protected:
  void Submit(int count) {
    for (int i = 0; i < count; ++i) {
      Job job;
      job.item.set_id(++last_id_);
      queue_.Submit(std::make_shared<const Job>(job));
    }
  }
  // Pairs of actor and item.
  std::vector<std::pair<ActorId, int64_t>> Assign(double now_s) {
    std::vector<std::pair<ActorId, int64_t>> pairs;
    for (const auto& [actor, job] : queue_.Assign(now_s)) pairs.emplace_back(actor, job->item.id());
    return pairs;
  }

  WorkQueue queue_;
  int64_t last_id_ = 0;
};

TEST_F(WorkQueueTest, FillsIdleThreadsBeforePrefetchingAndNoFurther) {
  queue_.Join(10, 1);
  queue_.Join(20, 1);
  Submit(5);
  EXPECT_THAT(Assign(0), ElementsAre(Pair(10, 1), Pair(20, 2), Pair(10, 3), Pair(20, 4)));
  EXPECT_EQ(queue_.waiting(), 1);
}

TEST_F(WorkQueueTest, HandsOutALostJobAtOnceAndALateOneInTime) {
  for (const ActorId actor : {10, 20, 30}) queue_.Join(actor, 1);
  Submit(1);
  EXPECT_THAT(Assign(0), ElementsAre(Pair(10, 1)));
  queue_.Leave(10);
  EXPECT_THAT(Assign(0), ElementsAre(Pair(20, 1)));
  EXPECT_THAT(Assign(1), IsEmpty());
  EXPECT_THAT(Assign(4), ElementsAre(Pair(30, 1)));
  EXPECT_EQ(queue_.Complete(30, 1, true, 4.1), Completion::kFirst);
  EXPECT_EQ(queue_.Complete(20, 1, true, 9), Completion::kRepeat);
  EXPECT_EQ(queue_.reissued(), 2);
  Submit(1);
  EXPECT_THAT(Assign(9), ElementsAre(Pair(30, 2))) << "the faster actor goes first";
}

TEST_F(WorkQueueTest, GivesUpOnTheThirdFailure) {
  queue_.Join(10, 1);
  Submit(1);
  for (const Completion expected :
       {Completion::kWillRetry, Completion::kWillRetry, Completion::kGaveUp}) {
    ASSERT_THAT(Assign(0), ElementsAre(Pair(10, 1)));
    EXPECT_EQ(queue_.Complete(10, 1, false, 0), expected);
  }
  EXPECT_THAT(Assign(100), IsEmpty());
}

TEST_F(WorkQueueTest, GivesUpAJobThatEveryActorDiesOfButNotWhileOthersGetDone) {
  Submit(1);
  const auto lose_it = [&](ActorId actor, bool after_other_work) {
    Submit(after_other_work);
    queue_.Join(actor, 1);
    EXPECT_THAT(Assign(0), testing::Contains(Pair(actor, 1)));
    if (after_other_work) queue_.Complete(actor, last_id_, true, 0);
    return queue_.Leave(actor) != nullptr;
  };
  for (ActorId actor = 0; actor < 20; ++actor) EXPECT_FALSE(lose_it(actor, true));
  int losses = 1;
  while (losses < 20 && !lose_it(20 + losses, false)) ++losses;
  EXPECT_EQ(losses + 1, WorkQueue::kMaxLosses);
  EXPECT_EQ(queue_.waiting(), 0);
}

TEST_F(WorkQueueTest, EveryJobCountsExactlyOnceWhateverActorsDo) {
  Random random(7);
  std::map<ActorId, std::vector<int64_t>> held;
  std::multiset<int64_t> done;
  Submit(300);
  for (int tick = 0; tick < 20000; ++tick) {
    const ActorId actor = random.Below(6);
    if (!held.contains(actor)) {
      queue_.Join(actor, 1 + random.Below(3));
      held[actor];
    } else if (random.Below(20) == 0) {
      queue_.Leave(actor);
      held.erase(actor);
    } else if (actor != 0 && !held[actor].empty()) {  // Actor 0 is frozen.
      if (queue_.Complete(actor, held[actor].back(), true, tick * 0.1) == Completion::kFirst)
        done.insert(held[actor].back());
      held[actor].pop_back();
    }
    for (const auto& [to, id] : Assign(tick * 0.1)) held.at(to).push_back(id);
  }
  EXPECT_EQ(done.size(), 300);
  EXPECT_EQ(std::set(done.begin(), done.end()).size(), 300);
}

}  // namespace

}  // namespace stride
