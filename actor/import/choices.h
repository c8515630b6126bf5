#ifndef STRIDE_ACTOR_IMPORT_CHOICES_H_
#define STRIDE_ACTOR_IMPORT_CHOICES_H_

#include <string>
#include <vector>

namespace stride {

// What the user says in place of the importer's guesses, as the flags of these names give it.
// JOINTS are chosen as in a task: by name, role, group or pattern.
struct ImportChoices {
  // Axes of the file, such as "-y".
  std::string forward{}, up{};
  // The left foot's link and the right one's.
  std::vector<std::string> feet{};
  // A link or a site.
  std::string imu{};
  // JOINTS outside the legs for the policy to drive, or "all"; and JOINTS to make rigid.
  std::vector<std::string> keep{}, weld{};
  // Each is NAME=NAME; JOINTS=RAD; and JOINTS=KP,KD.
  std::vector<std::string> mirror{}, pose{}, gains{};
};

// Factors on what is guessed, which trials find.
struct ImportTuning {
  double stiffness = 1, period = 1;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_CHOICES_H_
