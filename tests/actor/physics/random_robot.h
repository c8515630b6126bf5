#ifndef STRIDE_TESTS_ACTOR_PHYSICS_RANDOM_ROBOT_H_
#define STRIDE_TESTS_ACTOR_PHYSICS_RANDOM_ROBOT_H_

#include <string>

#include "absl/strings/str_format.h"
#include "actor/model/robot_model.h"
#include "common/base/random.h"

namespace stride {

// A made-up tree of hinges with all that the batched engine takes: branches, welded links, several
// hinges on a link, hinges off its origin, springs, dampers, friction, limits and every shape.
class RandomRobot {
 public:
  explicit RandomRobot(uint64_t seed) : random_(seed) {
    v1::Robot* robot = bundle_.mutable_robot();
    robot->set_imu_link("base");
    robot->set_left_foot("left");
    robot->set_right_foot("right");
    robot->add_trunk_links("base");
    std::string inner = Shape();
    for (const char* foot : {"left", "right"})
      inner += Body(foot, /*moves=*/true,
                    absl::StrFormat(R"(<geom size="0.03" pos="%s"/>)", Numbers(3, 0.1)));
    for (int branch = random_.Below(3); branch >= 0; --branch) inner += Branch(4);
    bundle_.set_mjcf(absl::StrFormat(
        R"(<mujoco><compiler angle="radian"/><worldbody><body name="base" pos="0 0 1"><freejoint/>%s</body></worldbody></mujoco>)",
        inner));
  }

  const v1::TaskBundle& bundle() const { return bundle_; }

 private:
  std::string Numbers(int count, double half_width, double centre = 0) {
    std::string text;
    while (count-- > 0) absl::StrAppend(&text, centre + random_.Within(half_width), " ");
    return text;
  }
  std::string Maybe(const std::string& attribute, const std::string& value) {
    return random_.Below(2) == 0 ? "" : absl::StrCat(attribute, "=\"", value, "\" ");
  }

  std::string Shape() {
    constexpr std::array kTypes{"sphere", "capsule", "capsule", "box", "ellipsoid", "cylinder"};
    const int type = random_.Below(kTypes.size());
    // MuJoCo's general convex collider, which the last two need, is iterative, and does not give
    // the same contact for poses that differ by rounding. So those shapes meet only the ground.
    std::string text = absl::StrCat("<geom type=\"", kTypes[type], "\" contype=\"",
                                    type < 4 ? 1 : 2, "\" conaffinity=\"", type < 4, "\" size=\"");
    absl::StrAppend(&text, Numbers(3, 0.02, 0.06), "\" ");
    absl::StrAppend(&text, Maybe("pos", Numbers(3, 0.05)));
    absl::StrAppend(&text, Maybe("quat", Numbers(4, 1)));
    return absl::StrCat(text, Maybe("friction", Numbers(1, 0.4, 0.7)), "/>");
  }

  std::string Hinge() {
    v1::Joint* joint = bundle_.mutable_robot()->add_joints();
    joint->set_name(absl::StrCat("joint", bundle_.robot().joints_size()));
    joint->set_mirror(joint->name());
    joint->set_kp(3);
    joint->set_kd(0.1);
    joint->set_torque_limit_nm(2);
    joint->set_speed_limit_rad_s(20);
    std::string text =
        absl::StrCat("<joint name=\"", joint->name(), "\" axis=\"", Numbers(3, 1), "\" ");
    absl::StrAppend(&text, "armature=\"", Numbers(1, 0.01, 0.015), "\" ");
    for (const auto& [attribute, count, half_width, centre] : {std::tuple{"pos", 3, 0.05, 0.0},
                                                               {"ref", 1, 0.3, 0.0},
                                                               {"damping", 1, 0.2, 0.2},
                                                               {"frictionloss", 1, 0.2, 0.2},
                                                               {"stiffness", 1, 2.0, 2.0},
                                                               {"springref", 1, 0.5, 0.0},
                                                               {"solreflimit", 1, 0.02, 0.03}})
      absl::StrAppend(&text, Maybe(attribute, Numbers(count, half_width, centre)));
    return absl::StrCat(text, Maybe("range", "-0.5 0.4"), "/>");
  }

  std::string Body(const std::string& name, bool moves, const std::string& inner) {
    std::string text = absl::StrCat("<body name=\"", name, "\" pos=\"", Numbers(3, 0.25), "\" ");
    absl::StrAppend(&text, Maybe("quat", Numbers(4, 1)), ">");
    for (int hinges = moves ? 1 + (random_.Below(4) == 0) : 0; hinges > 0; --hinges)
      text += Hinge();
    return absl::StrCat(text, inner, "</body>");
  }

  std::string Branch(int depth) {
    const std::string name = absl::StrCat("link", ++links_);
    bundle_.mutable_robot()->add_penalized_links(name);
    std::string inner = Shape();
    for (int children = depth > 1 && links_ < 12 ? random_.Below(3) : 0; children > 0; --children)
      inner += Branch(depth - 1);
    return Body(name, random_.Below(5) > 0, inner);
  }

  Random random_;
  v1::TaskBundle bundle_;
  int links_ = 0;
};

}  // namespace stride

#endif  // STRIDE_TESTS_ACTOR_PHYSICS_RANDOM_ROBOT_H_
