// The one interface to physics: a batch of robots, in physical quantities.
#ifndef STRIDE_ACTOR_PHYSICS_ENGINE_H_
#define STRIDE_ACTOR_PHYSICS_ENGINE_H_

#include <bitset>
#include <memory>
#include <vector>

#include "actor/model/robot_model.h"
#include "actor/model/stairs.h"
#include "actor/model/terrain.h"
#include "common/lanes/lane_archive.h"

namespace stride {

// What differs between the robots of a batch. Bodies are the model's, and joints the RobotModel's.
struct PhysicsParameters {
  Terrain TerrainOf(int lane) const {
    return {static_cast<int>(terrain_map[lane]), terrain_relief_m[lane]};
  }

  // A body's mass and inertia are multiplied, and its centre of mass is moved in its own frame.
  std::vector<Lanes> mass_factors;
  std::vector<Lanes3> com_offsets_m;
  std::vector<Lanes> rotor_inertias_kg_m2, joint_frictions_nm;
  // The last two are MuJoCo's `solref`.
  Lanes ground_friction, ground_time_constant_s, ground_damping_ratio;
  Lanes terrain_map, terrain_relief_m;
  std::array<std::vector<Tread>, kLanes> treads;
};

struct Motion {
  Lanes3 position_world_m;
  Lanes4 world_from_base;
  Lanes3 velocity_world_m_s, spin_base_rad_s;
  std::vector<Lanes> joints_rad, joints_rad_s;
};

// What acts on the robots in the next physics step.
struct Loads {
  std::vector<Lanes> torques_nm;
  // A force at the origin of one body, and a torque on it. Body 0 means none.
  std::array<int, kLanes> forced_body{};
  Lanes3 force_world_n, torque_world_nm;
};

// What one robot touched, apart from the ground with its feet.
struct Touches {
  bool operator==(const Touches&) const = default;
  void Add(const RobotModel& robot, int body, int other_body);

  // A bit for each penalised link.
  std::bitset<256> penalized;
  bool trunk_on_ground = false;
  // Anything but a foot, or a leg against a stair.
  bool body_on_ground = false;
  bool self_collision = false;
};

// Places are those at the end of a physics step, from the base's origin in the world's axes.
// Contacts are those during it. Pairs are left, then right.
struct Measurements {
  std::vector<Lanes3> probes_m;
  Lanes3 com_m;
  std::array<Lanes3, 2> foot_velocities_world_m_s, foot_forces_world_n;
  // The sliding speed times the normal force, summed over a foot's contacts.
  std::array<Lanes, 2> foot_slips_w;
  std::array<Touches, kLanes> touches;
};

struct PhysicsBatch {
  PhysicsParameters parameters;
  Motion motion;
  Loads loads;
  Measurements measured;
};

// For one thread. A lane's results never depend on the other lanes.
class Engine {
 public:
  // A speed beyond this, in m/s or rad/s, means that the simulation has diverged.
  static constexpr float kAbsurdSpeed = 1000;

  virtual ~Engine() = default;

  // The caller writes loads and treads at any time, but other parameters and motion only just
  // before a Reset of those lanes.
  PhysicsBatch& batch() { return batch_; }
  const PhysicsBatch& batch() const { return batch_; }
  const RobotModel& robot() const { return *robot_; }

  // Takes up these lanes' parameters and motion, and measures them with nothing touching.
  void Reset(LaneMask lanes);
  // Adds to the base's height and velocities.
  virtual void Displace(int lane, double up_m, const Vector3& velocity_world_m_s,
                        const Vector3& spin_base_rad_s);
  // One physics step of these lanes. Returns those that diverged, which must be reset.
  virtual LaneMask Step(LaneMask lanes, bool measure) = 0;
  // A loaded lane goes on bit for bit as the saved one would have. Its treads and measurements are
  // not kept.
  virtual void Transfer(LaneArchive& archive);

  // Wall time spent on physics.
  double seconds() const { return seconds_; }

 protected:
  explicit Engine(std::shared_ptr<const RobotModel> robot);
  virtual void Restart(LaneMask lanes) = 0;

  const std::shared_ptr<const RobotModel> robot_;
  PhysicsBatch batch_;
  double seconds_ = 0;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_PHYSICS_ENGINE_H_
