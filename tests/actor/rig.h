#ifndef STRIDE_TESTS_ACTOR_RIG_H_
#define STRIDE_TESTS_ACTOR_RIG_H_

#include <optional>

#include "actor/env/environment.h"
#include "google/protobuf/text_format.h"
#include "tests/support.h"

namespace stride {

// For a fixture whose parameter is the engine.
#define STRIDE_ON_BOTH_ENGINES(suite)                                                       \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(v1::ENGINE_BATCHED, v1::ENGINE_MUJOCO), \
                           [](const auto& test) { return v1::Engine_Name(test.param); })

// A Range or Factor of one value, as text.
inline std::string Fixed(const std::string& key, double value) {
  return absl::StrCat(key, " {min: ", value, " max: ", value, "} ");
}

// One simulated robot, in lane 0, which holds the targets that a test gives it.
class Rig {
 public:
  // `ranges` is a Randomization as text. Dropped from `height_m`, if that is given.
  Rig(const std::shared_ptr<const RobotModel>& robot, v1::Engine engine, const std::string& ranges,
      double height_m = 0)
      : ranges_(Parsed(ranges)),
        simulation(robot, engine, ranges_),
        targets_rad(robot->RestPose()) {
    if (height_m > 0) episode_.set_start_height_m(height_m);
    Reset();
  }

  void Reset() {
    random_.NextStep();
    simulation.Reset(OnlyLane(0), ranges_, episode_, random_);
  }
  BodyState Run(int steps, const Simulation::Watcher& watcher = nullptr) {
    std::vector<Lanes> rows(simulation.robot().driven);
    SetLane(rows, 0, targets_rad);
    for (int i = 0; i < steps; ++i) EXPECT_EQ(simulation.Step(OnlyLane(0), rows, watcher), 0);
    return simulation.StateOf(0);
  }
  const SensorBatch& Sense() {
    simulation.Sense(&sensed_);
    return sensed_;
  }

 private:
  static v1::Randomization Parsed(const std::string& text) {
    v1::Randomization ranges;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(Fixed("friction", 1), &ranges));
    EXPECT_TRUE(google::protobuf::TextFormat::MergeFromString(text, &ranges));
    return ranges;
  }

  v1::Randomization ranges_;
  v1::Episode episode_;
  LaneRandom random_;
  SensorBatch sensed_;

 public:
  Simulation simulation;
  JointValues targets_rad;
};

}  // namespace stride

#endif  // STRIDE_TESTS_ACTOR_RIG_H_
