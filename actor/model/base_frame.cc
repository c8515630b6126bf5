#include "actor/model/base_frame.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "actor/model/model_file.h"

namespace stride {

namespace {

struct Placement {
  Quaternion turn;
  Vector3 shift_m;
};

// The frame whose x is along the first direction, and whose z is square to both.
Quaternion FrameOf(const Vector3& first, const Vector3& second) {
  std::array<double, 9> rows{first[0], first[1], first[2]};
  mju_cross(&rows[6], first.data(), second.data());
  mju_normalize3(&rows[6]);
  mju_cross(&rows[3], &rows[6], first.data());
  std::array<double, 4> wxyz{};
  mju_mat2Quat(wxyz.data(), rows.data());
  return QuaternionAt(wxyz.data()).Inverse();
}

// From the joints' axes and the legs' centres of mass, which do not depend on any frame. Nothing if
// no turn makes the axes agree.
std::optional<Placement> BaseFromRoot(const mjModel& model, const mjData& data,
                                      const Kinematics& own) {
  const mjModel& own_model = *own.robot().nominal;
  std::vector<std::pair<Vector3, Vector3>> axes, centres_m;
  for (const JointSpec& joint : own.robot().driven_joints()) {
    const int own_id = own_model.dof_jntid[joint.dof_index],
              id = mj_name2id(&model, mjOBJ_JOINT, joint.name.c_str());
    axes.emplace_back(VectorAt(own.data()->xaxis, own_id), VectorAt(data.xaxis, id));
    if (joint.role == v1::JOINT_ROLE_KNEE)
      centres_m.emplace_back(VectorAt(own.data()->subtree_com, own_model.jnt_bodyid[own_id]),
                             VectorAt(data.subtree_com, model.jnt_bodyid[id]));
  }
  const auto slant = [&](const auto& axis) {
    return std::abs(mju_dot3(axis.first.data(), axes[0].first.data()));
  };
  const auto across = std::ranges::min(axes, {}, slant);
  if (slant(across) > 0.9 || centres_m.size() != 2) return std::nullopt;
  const Quaternion turn =
      FrameOf(axes[0].first, across.first) * FrameOf(axes[0].second, across.second).Inverse();
  if (std::ranges::any_of(axes, [&](const auto& axis) {
        return Distance(axis.first, turn.BodyToWorld(axis.second)) > 0.05;
      }))
    return std::nullopt;
  return Placement{turn,
                   Minus(Lerp(centres_m[0].first, centres_m[1].first, 0.5),
                         turn.BodyToWorld(Lerp(centres_m[0].second, centres_m[1].second, 0.5)))};
}

void Store(const Quaternion& turn, double* wxyz) {
  std::ranges::copy(std::array{turn.w, turn.x, turn.y, turn.z}, wxyz);
}

}  // namespace

bool MoveRootToBase(const mjModel& model, const mjData& data, const Kinematics& own, mjSpec* spec) {
  const std::optional<Placement> placement = BaseFromRoot(model, data, own);
  if (!placement) return false;
  const auto& [turn, shift_m] = *placement;
  if (std::abs(turn.w) > std::cos(0.01) && Norm(shift_m) < 0.02 * own.robot().rest_height_m)
    return false;

  mjsBody* root = mjs_findBody(spec, mj_id2name(&model, mjOBJ_BODY, 1));
  std::set<mjsElement*> outermost;
  for (const mjtObj type : {mjOBJ_BODY, mjOBJ_GEOM, mjOBJ_SITE}) {
    for (mjsElement* element = mjs_firstChild(root, type, 0); element != nullptr;
         element = mjs_nextChild(root, element, 0)) {
      mjsElement* outer = element;
      while (const mjsFrame* frame = mjs_getFrame(outer)) outer = frame->element;
      outermost.insert(outer);
    }
  }
  mjsFrame* old_frame = mjs_addFrame(root, nullptr);
  std::ranges::copy(shift_m, old_frame->pos);
  Store(turn, old_frame->quat);
  for (mjsElement* element : outermost) mjs_setFrame(element, old_frame);

  root->explicitinertial = 1;
  root->mass = model.body_mass[1];
  root->fullinertia[0] = NAN;
  root->ialt.type = mjORIENTATION_QUAT;
  std::ranges::copy(VectorAt(model.body_inertia, 1), root->inertia);
  std::ranges::copy(Plus(shift_m, turn.BodyToWorld(VectorAt(model.body_ipos, 1))), root->ipos);
  Store(turn * QuaternionAt(model.body_iquat, 1), root->iquat);
  return true;
}

}  // namespace stride
