// Which of a G1's motors is which joint, in each revision.
#ifndef STRIDE_DEPLOY_DRIVERS_UNITREE_G1_LAYOUT_H_
#define STRIDE_DEPLOY_DRIVERS_UNITREE_G1_LAYOUT_H_

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace stride {

// By motor index, with the names of Unitree's models.
inline constexpr std::string_view kG1Joints[] = {
    "left_hip_pitch_joint",      "left_hip_roll_joint",        "left_hip_yaw_joint",
    "left_knee_joint",           "left_ankle_pitch_joint",     "left_ankle_roll_joint",
    "right_hip_pitch_joint",     "right_hip_roll_joint",       "right_hip_yaw_joint",
    "right_knee_joint",          "right_ankle_pitch_joint",    "right_ankle_roll_joint",
    "waist_yaw_joint",           "waist_roll_joint",           "waist_pitch_joint",
    "left_shoulder_pitch_joint", "left_shoulder_roll_joint",   "left_shoulder_yaw_joint",
    "left_elbow_joint",          "left_wrist_roll_joint",      "left_wrist_pitch_joint",
    "left_wrist_yaw_joint",      "right_shoulder_pitch_joint", "right_shoulder_roll_joint",
    "right_shoulder_yaw_joint",  "right_elbow_joint",          "right_wrist_roll_joint",
    "right_wrist_pitch_joint",   "right_wrist_yaw_joint"};
inline constexpr std::string_view kG1ImuLink = "pelvis";

struct G1Layout {
  std::string_view description;
  // Unitree's `mode_machine`.
  std::vector<int> revisions;
  // The other motors keep their indices.
  std::vector<int> absent_motors;

  bool Has(int motor) const { return std::ranges::count(absent_motors, motor) == 0; }
};

// Null for a revision that is not known to be a G1 with legs.
inline const G1Layout* G1LayoutOf(int revision) {
  static const std::vector<G1Layout> kLayouts{
      {"29 joints", {2, 5, 11, 13, 15}, {}},
      {"29 joints and a locked waist", {3, 6, 12, 14, 16}, {13, 14}},
      {"23 joints", {1, 4, 10}, {13, 14, 20, 21, 27, 28}}};
  for (const G1Layout& layout : kLayouts) {
    if (std::ranges::count(layout.revisions, revision) > 0) return &layout;
  }
  return nullptr;
}

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVERS_UNITREE_G1_LAYOUT_H_
