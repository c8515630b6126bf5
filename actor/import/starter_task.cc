#include "actor/import/starter_task.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "actor/import/robot_file.h"
#include "actor/model/joints.h"

namespace stride {

namespace {

constexpr std::string_view kTemplate =
    R"(# The recipe for a real robot, scaled to this one. `stride check` tests any change in a second.
name: {name}
extend: robust
robot: robot.yaml
steps: 36000000

# Joints this light are rigid in training only. Every test holds them as the robot does.
physics: {welded_joints: [{welded}]}
gait: {period_base_s: {period}}
commands:
  vx_m_s: [-{back}, {ahead}]
  vy_m_s: [-{aside}, {aside}]
  yaw_rate_rad_s: [-{turn}, {turn}]{standing}

reward:
  terms:
    swing_height: {target: {lift}}
    feet_crossing: {weight: {crossing_weight}, target: {crossing}}
    base_height: {weight: {height_weight}}

randomization:
  friction: [0.3, 1.3]
  trunk_added_mass_kg: [-{lighter}, {heavier}]
  trunk_com_offset_m: [-{offset}, {offset}]
  start_velocity_m_s: [-{nudge}, {nudge}]
  push: {speed_m_s: {push}}

curricula:
  harden:
    from:{standing_at_first}
      commands.vx_m_s.min: -{aside_at_first}
      commands.vx_m_s.max: {ahead_at_first}
      commands.vy_m_s.min: -{aside_at_first}
      commands.vy_m_s.max: {aside_at_first}
      commands.yaw_rate_rad_s.min: -{turn_at_first}
      commands.yaw_rate_rad_s.max: {turn_at_first}
      randomization.trunk_added_mass_kg.min: 0
      randomization.trunk_added_mass_kg.max: 0
      randomization.push.speed_m_s: {nudge}
    over_fraction: [0.11, 0.33]

evaluation:
  trials:
    push: {conditions: {push_m_s: {tested_push}}}
    slippery: {conditions: {friction: 0.4}}
    heavy: {conditions: {payload_kg: {heavier}}}
    light: {conditions: {payload_kg: -{lighter}}}
    turn: {conditions: {vx_m_s: {turning_speed}, yaw_rate_rad_s: {turn_at_first}}}{stand_trial}
)";

// It names a folder, and is written without quotes.
std::string TaskName(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return !absl::ascii_isalnum(c) && c != '_' && c < 0x80; }, '-');
  return (name.size() > 60 || name.starts_with('-') ? "robot" : name) + "-robust";
}

// The groups of held joints that carry next to nothing.
std::string LightGroups(const Anatomy& anatomy) {
  std::vector<std::string> groups;
  for (const char* group : {"wrists", "head", "other"}) {
    const auto joints = Choose(anatomy.body, anatomy.HeldJoints(), "", group);
    const auto is_light = [&](int link) {
      return anatomy.body.Carried(link).mass_kg < 0.045 * anatomy.mass_kg && !anatomy.IsInLeg(link);
    };
    if (joints.ok() && std::ranges::all_of(*joints, is_light)) groups.emplace_back(group);
  }
  return absl::StrJoin(groups, ", ");
}

double TrunkKg(const Anatomy& anatomy, const v1::Robot& robot) {
  const Description& body = anatomy.body;
  double mass_kg = 0;
  for (int link = 0; link < body.size(); ++link) {
    const int group = body.GroupOf(link);
    if (robot.has_payload_link() ? body.links[group].name == robot.payload_link() : group == 0)
      mass_kg += body.links[link].mass_kg;
  }
  return mass_kg;
}

}  // namespace

double GaitPeriodS(const Anatomy& anatomy, const ImportTuning& tuning) {
  return TwoDigits(tuning.period * std::max(0.42, 0.56 * std::sqrt(anatomy.size())));
}

std::string StarterTask(const Anatomy& anatomy, const v1::Robot& robot,
                        const ImportTuning& tuning) {
  const double size = anatomy.size(), speed = std::min(size, std::sqrt(size));
  const double turn = anatomy.Find(0, v1::JOINT_ROLE_HIP_YAW) >= 0 ? 0.8 : 0.4;
  const bool stands = !anatomy.soles[0].IsPoint();
  const auto number = [](double value) { return absl::StrCat(TwoDigits(value)); };
  return absl::StrReplaceAll(
      kTemplate,
      {{"{name}", TaskName(robot.name())},
       {"{welded}", LightGroups(anatomy)},
       {"{period}", number(GaitPeriodS(anatomy, tuning))},
       {"{ahead}", number(std::max(0.2, 0.6 * speed))},
       {"{back}", number(std::max(0.12, 0.3 * speed))},
       {"{aside}", number(std::max(0.1, 0.25 * speed))},
       {"{turn}", number(turn)},
       {"{standing}",
        stands
            ? ""
            : "\n  stand_probability: 0 # Point feet cannot stand still.\n  drop_probability: 0"},
       {"{standing_at_first}", stands ? "" : "\n      commands.stand_probability: null"},
       {"{lift}", number(std::max(0.036, 0.05 * size))},
       {"{crossing_weight}", number(-10 / size)},
       {"{crossing}", number(std::min(anatomy.SoleM(0).y() + anatomy.soles[0].size_m.y() / 2,
                                      1.7 * anatomy.SoleM(0).y()))},
       {"{height_weight}", number(-15 / Square(size))},
       {"{lighter}", number(std::min(0.05 * anatomy.mass_kg, 0.3 * TrunkKg(anatomy, robot)))},
       {"{heavier}", number(0.1 * anatomy.mass_kg)},
       {"{offset}", number(0.02 * size)},
       {"{nudge}", number(0.2 * speed)},
       {"{push}", number(0.9 * speed)},
       {"{tested_push}", number(0.5 * speed)},
       {"{ahead_at_first}", number(std::max(0.15, 0.4 * speed))},
       {"{aside_at_first}", number(std::max(0.09, 0.2 * speed))},
       {"{turn_at_first}", number(0.6 * turn)},
       {"{turning_speed}", number(std::max(0.1, 0.3 * speed))},
       {"{stand_trial}", stands ? "" : "\n    stand: null"}});
}

}  // namespace stride
