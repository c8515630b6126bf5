#include "actor/model/terrain.h"

#include "actor/env/simulation.h"
#include "actor/evaluation/walk_test.h"
#include "tests/support.h"

namespace stride {

namespace {

class TerrainTest : public testing::Test {
 protected:
  // Heights along a line through the region, where MuJoCo's own ray finds them.
  std::vector<double> Profile(const v1::Conditions& conditions) {
    Simulation simulation(TestRobot(*compiled_, conditions).value());
    v1::SimulationState state;
    simulation.Reset(TestRandomization(conditions), {}, random_, &state);
    const MujocoScene& simulator = simulation.simulator();
    EXPECT_NEAR(std::min(simulator.ClearanceM(0), simulator.ClearanceM(1)), 0, 1e-9);
    std::vector<double> heights_m;
    for (int i = 0; i < 400; ++i) {
      const Vector3 above_m{state.home_x_m() - 10 + 0.05 * i + 0.013, 0.037, 10}, down{0, 0, -1};
      heights_m.push_back(10 - mj_rayHfield(simulator.model(), simulator.data(), 0, above_m.data(),
                                            down.data(), nullptr));
      EXPECT_NEAR(heights_m.back(), simulator.GroundHeightM(above_m), 1e-5);
    }
    JointValues rest_rad{};
    for (int j = 0; j < 12; ++j) rest_rad[j] = simulation.robot().joints[j].rest_rad;
    for (int i = 0; i < 15; ++i) simulation.Step(rest_rad);
    EXPECT_NEAR(std::min(simulator.ClearanceM(0), simulator.ClearanceM(1)), 0, 0.006)
        << "the ground bears the robot";
    return heights_m;
  }

  std::shared_ptr<const CompiledTask> compiled_ = Task("g1-walk");
  Random random_{1};
};

double LargestRise(const std::vector<double>& heights_m, size_t apart) {
  double largest_m = 0;
  for (size_t i = apart; i < heights_m.size(); ++i)
    largest_m = std::max(largest_m, std::abs(heights_m[i] - heights_m[i - apart]));
  return largest_m;
}

TEST_F(TerrainTest, EachKindHasTheSizeAskedFor) {
  v1::Conditions bumps, slope, steps;
  bumps.set_bump_height_m(0.04);
  const auto [low_m, high_m] = std::ranges::minmax(Profile(bumps));
  EXPECT_THAT(high_m - low_m, AllOf(testing::Gt(0.06), testing::Le(0.08)));
  slope.set_slope_deg(10);
  EXPECT_NEAR(LargestRise(Profile(slope), 20), 0.1763, 1e-3);
  steps.set_step_height_m(0.05);
  EXPECT_THAT(LargestRise(Profile(steps), 4), AllOf(testing::Gt(0.03), testing::Le(0.05)));
}

TEST_F(TerrainTest, TestsUseAMapThatTrainingNeverSees) {
  v1::Conditions bumps;
  bumps.set_bump_height_m(0.04);
  const auto rough = Task("g1-rough", {"seed=0"});
  EXPECT_TRUE(rough->robot->terrain->heights() !=
              TestRobot(*rough, bumps).value()->terrain->heights());
}

}  // namespace

}  // namespace stride
