// Works out what is what in a biped. It goes by what no choice of frames, origins or names changes:
// the joints' lines, the masses and the soles.
#ifndef STRIDE_ACTOR_IMPORT_ANATOMY_H_
#define STRIDE_ACTOR_IMPORT_ANATOMY_H_

#include <array>
#include <vector>

#include "actor/import/choices.h"
#include "actor/import/description.h"

namespace stride {

// In the frame of the foot's link.
struct Sole {
  bool IsPoint() const { return corners_m.size() == 1; }
  Vector3d CentreM() const;

  // Four on the ground, or the centre of a point foot's ball.
  std::vector<Vector3d> corners_m;
  double radius_m = 0;
  Vector3d up = Vector3d::UnitZ();
  // Its length and width.
  Eigen::Vector2d size_m = Eigen::Vector2d::Zero();
  bool is_guessed = false;
};

// The length of the X2's leg, on which the gains and the recipe were tuned.
inline constexpr double kTunedLegM = 0.675;

// Pairs are left, then right.
struct Anatomy {
  int foot(int leg) const { return legs[leg].back(); }
  // A leg's joint, or -1.
  int Find(int leg, v1::JointRole role) const;
  bool IsInLeg(int link) const {
    return body.IsUnder(link, legs[0][0]) || body.IsUnder(link, legs[1][0]);
  }
  bool IsInFoot(int link) const {
    return body.IsUnder(link, foot(0)) || body.IsUnder(link, foot(1));
  }
  // The middle of a sole, on the ground.
  Vector3d SoleM(int leg) const;
  // The legs' from the hip down and then the others, or those that the robot holds.
  std::vector<int> DrivenJoints() const;
  std::vector<int> HeldJoints() const;
  // Lengths scale with this, and times and speeds with its root.
  double size() const { return leg_m / kTunedLegM; }

  // In the rest pose, facing x with z up, and with the origin between the hips.
  Description body;
  // Their joints from the hip down.
  std::array<std::vector<int>, 2> legs;
  std::array<Sole, 2> soles;
  // The link that names the floating base, to which the root is fixed.
  int base = 0;
  NamedFrame imu;
  double mass_kg = 0;
  // From the hip to the sole, when straight.
  double leg_m = 0;
};

// Errors name `file`, where they are about no one element.
absl::StatusOr<Anatomy> Analyze(Description description, const ImportChoices& choices,
                                const std::string& file);

// The joints that a flag's JOINTS cover, among these. It is an error if there are none.
absl::StatusOr<std::vector<int>> Choose(const Description& body, std::span<const int> among,
                                        std::string_view flag, const std::string& choice);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_ANATOMY_H_
