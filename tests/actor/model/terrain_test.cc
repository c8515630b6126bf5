#include "actor/model/terrain.h"

#include "actor/evaluation/walk_test.h"
#include "actor/physics/mujoco/mujoco_scene.h"
#include "tests/actor/rig.h"

namespace stride {

namespace {

class TerrainTest : public testing::TestWithParam<v1::Engine> {
 protected:
  Rig On(const std::string& kind, double size, const std::string& more = "",
         double height_m = 0) const {
    return {rough_, GetParam(), "terrain {" + Fixed(kind, size) + "}" + more, height_m};
  }

  // Heights along a line across the map, where MuJoCo's own ray finds them.
  std::vector<double> Profile(const std::string& kind, double size) const {
    Rig rig = On(kind, size);
    const auto clearance_m = [&](int steps) {
      const auto [left, right] = rig.Run(steps).feet;
      return std::min(left.clearance_m, right.clearance_m);
    };
    EXPECT_NEAR(clearance_m(0), 0, 1e-6);
    MujocoScene scene(*rough_);
    scene.SetParameters(rig.simulation.physics().parameters, 0);
    scene.Show(rig.simulation.physics(), 0);
    std::vector<double> heights_m;
    for (int i = 0; i < 400; ++i) {
      const Vector3 above_m{-10 + 0.05 * i + 0.013, 0.037, 10}, down{0, 0, -1};
      heights_m.push_back(
          10 - mj_rayHfield(scene.model(), scene.data(), 0, above_m.data(), down.data(), nullptr));
      EXPECT_NEAR(heights_m.back(), rig.simulation.GroundHeightM(0, above_m), 1e-5);
    }
    EXPECT_NEAR(clearance_m(15), 0, 0.006) << "the ground bears the robot";
    return heights_m;
  }

  const std::shared_ptr<const RobotModel> rough_ =
      Task("g1-rough", {"physics.collisions=all"})->robot;
};
STRIDE_ON_BOTH_ENGINES(TerrainTest);

double LargestRise(const std::vector<double>& heights_m, size_t apart) {
  double largest_m = 0;
  for (size_t i = apart; i < heights_m.size(); ++i)
    largest_m = std::max(largest_m, std::abs(heights_m[i] - heights_m[i - apart]));
  return largest_m;
}

TEST_P(TerrainTest, EachKindHasTheSizeAskedFor) {
  const auto [low_m, high_m] = std::ranges::minmax(Profile("bump_height_m", 0.04));
  EXPECT_THAT(high_m - low_m, AllOf(testing::Gt(0.06), testing::Le(0.08)));
  EXPECT_NEAR(LargestRise(Profile("slope_deg", 10), 20), 0.1763, 1e-3);
  EXPECT_THAT(LargestRise(Profile("step_height_m", 0.05), 4),
              AllOf(testing::Gt(0.03), testing::Le(0.05)));
}

TEST_P(TerrainTest, LevelRoughGroundIsThePlaneToARobotThatStandsAndThenFalls) {
  // Just above the ground, or rounding would decide whether the first step touches it.
  constexpr double kStartM = 0.79;
  const auto travel_m = [](Rig rig) {
    const Vector3 start_m = rig.Run(0).position_world_m;
    rig.simulation.Kick(0, {0.6, 0.2, 0}, {});
    BodyState state;
    while (!state.touches.body_on_ground) state = rig.Run(1);
    return Minus(rig.Run(3).position_world_m, start_m);
  };
  const auto plane =
      Task("g1-rough", {"physics.collisions=all", "randomization.terrain=null", "curricula=null"})
          ->robot;
  EXPECT_THAT(travel_m(On("bump_height_m", 1e-7, "", kStartM)),
              Pointwise(DoubleNear(1e-3), travel_m({plane, GetParam(), "", kStartM})));
}

// The ground's slope along x and y under a foot, if all of its spheres are on one plane.
std::optional<Vector3> SlopeUnder(const Simulation& simulation, int foot) {
  std::optional<Vector3> slope;
  for (int probe = Probe::kFirstSphere;
       const SoleSphere& sphere : simulation.robot().sole_spheres) {
    const Vector3 at_m = Plus(simulation.StateOf(0).position_world_m,
                              InLane(simulation.physics().measured.probes_m[probe++], 0));
    if (sphere.foot != foot) continue;
    const auto along = [&](const Vector3& step_m) {
      return (simulation.GroundHeightM(0, Plus(at_m, step_m)) -
              simulation.GroundHeightM(0, Minus(at_m, step_m))) /
             (2 * Norm(step_m));
    };
    const Vector3 here{along({0.003, 0, 0}), along({0, 0.003, 0}), 0};
    if (Distance(here, slope.value_or(here)) > 1e-4) return std::nullopt;
    slope = here;
  }
  return slope;
}

// With next to no friction, the ground can push only along its normal.
TEST_P(TerrainTest, SlopesAndStepsPushAlongTheirNormals) {
  for (const auto& [kind, size] : {std::pair{"slope_deg", 20.0}, {"step_height_m", 0.1}}) {
    Rig rig = On(kind, size, Fixed("friction", 0.01));
    int checked = 0;
    for (int start = 0; start < 30; ++start, rig.Reset()) {
      const BodyState state = rig.Run(3);
      for (int foot = 0; foot < 2; ++foot) {
        const Vector3& force_n = state.feet[foot].force_world_n;
        const std::optional<Vector3> slope = SlopeUnder(rig.simulation, foot);
        if (force_n[2] < 10 || !slope) continue;
        const Vector3 normal = Minus({0, 0, 1}, *slope);
        EXPECT_LT(
            Distance(Lerp({}, force_n, 1 / Norm(force_n)), Lerp({}, normal, 1 / Norm(normal))),
            0.0101)
            << kind;
        ++checked;
      }
    }
    EXPECT_GT(checked, 10);
  }
}

TEST_P(TerrainTest, TheGroundGoesOnFarBeyondOneMap) {
  for (const double far_m : {-97.0, 15.9, 64.0}) {
    const auto [left, right] =
        On("bump_height_m", 0.02, Fixed("start_position_m", far_m)).Run(15).feet;
    EXPECT_NEAR(std::min(left.clearance_m, right.clearance_m), 0, 0.006);
    EXPECT_GT(left.force_world_n[2] + right.force_world_n[2], 100);
  }
  for (const char* kind : {"bump_height_m", "slope_deg", "step_height_m"}) {
    const Rig rig = On(kind, 0.3);
    const auto height_m = [&](double x_m, double y_m) {
      return rig.simulation.GroundHeightM(0, {x_m, y_m, 0});
    };
    EXPECT_NEAR(height_m(15.9999, 1.23), height_m(16.0001, 1.23), 1e-3) << "no cliff at the seam";
    EXPECT_NEAR(height_m(1.23, 15.9999), height_m(1.23, 16.0001), 1e-3);
  }
}

TEST(TerrainMapTest, TestsUseAMapThatTrainingNeverSees) {
  v1::Conditions bumps;
  bumps.set_bump_height_m(0.04);
  const auto rough = Task("g1-rough", {"seed=0"});
  EXPECT_NE(rough->robot->nominal->hfield_data[0],
            TestRobot(*rough, bumps).value()->nominal->hfield_data[0]);
}

}  // namespace

}  // namespace stride
