#include "actor/import/source_comparison.h"

#include <map>
#include <random>

#include "absl/strings/str_format.h"
#include "actor/model/model_file.h"

namespace stride {

namespace {

// A model in a pose, seen from one of its bodies.
class Posed {
 public:
  // `body` is to appear at `place`, in the rest pose.
  Posed(const mjModel& model, int body, Isometry3d place)
      : model_(model), data_(mj_makeData(&model)), body_(body), place_(std::move(place)) {}

  void Set(const std::string& joint, double angle_rad) {
    const int id = mj_name2id(&model_, mjOBJ_JOINT, joint.c_str());
    if (id >= 0 && model_.jnt_type[id] == mjJNT_HINGE)
      data_->qpos[model_.jnt_qposadr[id]] = angle_rad;
  }
  void Update() { mj_kinematics(&model_, data_.get()); }

  void AddTo(const std::string& link, Lump* lump) const {
    const int id = mj_name2id(&model_, mjOBJ_BODY, link.c_str());
    if (id < 0) return;
    const Isometry3d frame = place_ * FrameAt(data_->xpos, data_->xmat, body_).inverse() *
                             FrameAt(data_->xipos, data_->ximat, id);
    lump->Add(model_.body_mass[id], frame.translation(),
              frame.linear() * Vector3d(model_.body_inertia + 3 * id).asDiagonal() *
                  frame.linear().transpose());
  }

 private:
  static Isometry3d FrameAt(const mjtNum* positions, const mjtNum* axes, int id) {
    Isometry3d frame(Eigen::Translation3d(Vector3d(positions + 3 * id)));
    frame.linear() = Matrix3d(axes + 9 * id).transpose();
    return frame;
  }

  const mjModel& model_;
  Owned<mjData> data_;
  int body_;
  Isometry3d place_;
};

}  // namespace

absl::StatusOr<std::string> CompareWithSource(const Anatomy& anatomy, const std::string& mjcf) {
  constexpr int kPoses = 20;
  // Of the robot's mass, of its leg, and of their moment.
  constexpr double kMostMass = 2e-3, kMostLength = 1e-3, kMostInertia = 1e-4;
  const Description& body = anatomy.body;
  const Owned<mjSpec> spec(mj_parseXMLString(mjcf.c_str(), nullptr, nullptr, 0));
  if (spec == nullptr)
    return absl::InternalError("MuJoCo cannot read the model that was made; are the names valid?");
  ABSL_ASSIGN_OR_RETURN(const Owned<mjModel> model, CompileModel(spec.get()));
  const int root = body.source.ok()
                       ? mj_name2id(body.source->get(), mjOBJ_BODY, body.links[0].name.c_str())
                       : -1;
  if (root < 0)
    return absl::StrCat("THE MODEL WAS NOT COMPARED WITH THE FILE, which MuJoCo cannot load: ",
                        body.source.status().message());

  Posed own(*model, 1, Isometry3d::Identity()), source(**body.source, root, body.links[0].frame);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same poses every time.
  double worst_kg = 0, worst_m = 0, worst_kg_m2 = 0;
  for (int pose = 0; pose < kPoses; ++pose) {
    for (const Link& link : body.links) {
      if (!link.joint) continue;
      const double angle_rad =
          link.joint->angle_rad +
          (link.joint->Moves() ? std::uniform_real_distribution(-1.0, 1.0)(random) : 0);
      for (Posed* each : {&own, &source}) each->Set(link.joint->name, angle_rad);
    }
    own.Update();
    source.Update();
    std::map<int, Lump> wanted;
    std::map<int, bool> mended;
    for (int link = 0; link < body.size(); ++link) {
      source.AddTo(body.links[link].name, &wanted[body.GroupOf(link)]);
      mended[body.GroupOf(link)] |= body.links[link].inertia_is_mended;
    }
    for (const auto& [group, theirs] : wanted) {
      const Link& link = body.links[group == 0 ? anatomy.base : group];
      Lump ours;
      own.AddTo(link.name, &ours);
      worst_kg = std::max(worst_kg, std::abs(ours.mass_kg - theirs.mass_kg));
      if (theirs.mass_kg > 1e-6) worst_m = std::max(worst_m, (ours.com_m - theirs.com_m).norm());
      if (!mended[group])
        worst_kg_m2 = std::max(worst_kg_m2, (ours.inertia - theirs.inertia).norm());
      if (!(worst_kg < kMostMass * anatomy.mass_kg + 0.01 &&
            worst_m < kMostLength * anatomy.leg_m &&
            worst_kg_m2 < kMostInertia * anatomy.mass_kg * Square(anatomy.leg_m))) {
        return Invalid(absl::StrFormat(
            "%s: MuJoCo reads the link %s otherwise than the importer does, by %.2g kg, %.2g m and "
            "%.2g kg m². Look there for an element that only one of them knows",
            link.place, Quoted(link.name), worst_kg, worst_m, worst_kg_m2));
      }
    }
  }
  return absl::StrFormat(
      "in %d random poses in MuJoCo, every link is within %.1g kg, %.1g m and %.1g kg m² of the "
      "file's",
      kPoses, worst_kg, worst_m, worst_kg_m2);
}

}  // namespace stride
