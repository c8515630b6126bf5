#include "common/footsteps/planner.h"

#include <algorithm>
#include <queue>
#include <set>
#include <tuple>

#include "common/base/status.h"

namespace stride {

namespace {

constexpr double kCellM = 0.1, kSameLevelM = 0.06;
constexpr size_t kMaxObstacles = 256, kMaxNodes = 2000000;
// Above 1 the search is quick, and a plan a few steps longer than it need be.
constexpr double kGreed = 2;

// Lowest cost first; ties go by index, so that the search is the same everywhere.
using Queue = std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>,
                                  std::greater<>>;

// How far each point of the floor is from the goal for a disc that avoids the obstacles.
class DistanceMap {
 public:
  DistanceMap(const Vector3& low_m, const Vector3& high_m)
      : low_m_(low_m),
        columns_(static_cast<int>((high_m[0] - low_m[0]) / kCellM) + 1),
        rows_(static_cast<int>((high_m[1] - low_m[1]) / kCellM) + 1),
        distances_m_(static_cast<size_t>(columns_) * rows_, INFINITY),
        toward_(distances_m_.size(), -1) {}

  void Fill(const Vector3& goal_m, std::span<const Obstacle> obstacles, double radius_m) {
    Queue queue;
    if (const int goal = CellOf(goal_m); goal >= 0) queue.emplace(distances_m_[goal] = 0, goal);
    while (!queue.empty()) {
      const auto [distance_m, cell] = queue.top();
      queue.pop();
      // A blocked cell has a distance, since a free point may lie in it, but passes none on.
      if (distance_m > distances_m_[cell] ||
          (distance_m > 0 && ClearanceM(CentreOf(cell), obstacles) < radius_m))
        continue;
      for (int i = 0; i < 9; ++i) {
        const int dx = i % 3 - 1, dy = i / 3 - 1, column = cell % columns_ + dx,
                  row = cell / columns_ + dy;
        if (column < 0 || column >= columns_ || row < 0 || row >= rows_) continue;
        const int next = row * columns_ + column;
        const double further_m = distance_m + kCellM * std::sqrt(dx * dx + dy * dy);
        if (further_m >= distances_m_[next]) continue;
        queue.emplace(distances_m_[next] = further_m, next);
        toward_[next] = cell;
      }
    }
  }

  // The distance, and the direction in which the way leads. Infinite if there is none.
  std::pair<double, double> WayFrom(const Vector3& point_m) const {
    constexpr int kLookAheadCells = 6;
    int cell = CellOf(point_m);
    if (cell < 0) return {INFINITY, 0};
    for (int i = 0; i < kLookAheadCells && toward_[cell] >= 0; ++i) cell = toward_[cell];
    const Vector3 ahead_m = Minus(CentreOf(cell), point_m);
    return {distances_m_[cell] + PlanarNorm(ahead_m), std::atan2(ahead_m[1], ahead_m[0])};
  }

 private:
  int CellOf(const Vector3& point_m) const {
    const int column = static_cast<int>(std::lround((point_m[0] - low_m_[0]) / kCellM)),
              row = static_cast<int>(std::lround((point_m[1] - low_m_[1]) / kCellM));
    return column < 0 || column >= columns_ || row < 0 || row >= rows_ ? -1
                                                                       : row * columns_ + column;
  }
  Vector3 CentreOf(int cell) const {
    const auto [row, column] = std::div(cell, columns_);
    return Plus(low_m_, {kCellM * column, kCellM * row, 0});
  }

  Vector3 low_m_;
  int columns_, rows_;
  std::vector<double> distances_m_;
  std::vector<int> toward_;
};

absl::StatusOr<DistanceMap> MapOf(const Footstep& start, const Footstep& goal,
                                  std::span<const Obstacle> obstacles, double radius_m) {
  Vector3 low_m = start.position_m, high_m = low_m;
  bool finite = std::isfinite(start.heading_rad + goal.heading_rad) && AllSane(low_m);
  const auto cover = [&](const Vector3& point_m, double margin_m) {
    finite &= AllSane(point_m) && margin_m >= 0;
    for (int axis = 0; axis < 2; ++axis) {
      low_m[axis] = std::min(low_m[axis], point_m[axis] - margin_m);
      high_m[axis] = std::max(high_m[axis], point_m[axis] + margin_m);
    }
  };
  cover(goal.position_m, 0);
  for (const Obstacle& obstacle : obstacles) {
    cover(obstacle.from_m, obstacle.radius_m);
    cover(obstacle.to_m, obstacle.radius_m);
  }
  if (!finite)
    return Invalid("the goal and the obstacles need finite numbers, and no negative radius");
  if (obstacles.size() > kMaxObstacles ||
      std::max(high_m[0] - low_m[0], high_m[1] - low_m[1]) > kMaxRouteM) {
    return Invalid("the robot, the goal and at most ", kMaxObstacles,
                   " obstacles must fit in a square ", kMaxRouteM, " m across");
  }
  const Vector3 room_m{radius_m + 1, radius_m + 1, 0};
  DistanceMap map(Minus(low_m, room_m), Plus(high_m, room_m));
  map.Fill(goal.position_m, obstacles, radius_m);
  return map;
}

// The steps that the search tries: a little inside the limits.
std::vector<StepShape> Repertoire(const v1::Stance& stance, const v1::StepLimits& limits) {
  const double width_m = 2 * stance.half_width_m(), forward_m = 0.85 * limits.max_forward_m(),
               turn_rad = 0.9 * limits.max_turn_rad();
  std::vector<StepShape> steps{{0, 0.9 * limits.max_width_m()},
                               {0, limits.min_width_m()},
                               {-0.8 * limits.max_backward_m(), width_m}};
  for (const double length : {1.0, 0.5, 0.0}) {
    for (const double turn : {0.0, 0.4, -0.4, 1.0, -1.0})
      steps.push_back({length * forward_m, width_m, 0, turn * turn_rad});
  }
  std::erase_if(steps, [&](const StepShape& step) { return !CanTake(step, limits); });
  return steps;
}

// Weighted A* over the place of the last footstep.
class Search {
 public:
  Search(const DistanceMap& map, const Footstep& goal, std::span<const Obstacle> obstacles,
         const v1::Stance& stance, const v1::StepLimits& limits)
      : map_(map),
        goal_(goal),
        ends_(StandAt(goal, stance)),
        obstacles_(obstacles),
        stance_(stance),
        limits_(limits) {}

  // Adds to a plan that only stands. False if there is no way.
  bool Extend(FootstepPlan* plan) {
    const std::vector<StepShape> steps = Repertoire(stance_, limits_);
    // Either foot may go first: the right one at index 2, or the left after the right has stayed.
    Add({(*plan)[1], 1, -1, 0});
    Add({(*plan)[0], 2, -1, 0});
    while (!queue_.empty() && nodes_.size() < kMaxNodes) {
      const int at = queue_.top().second;
      queue_.pop();
      const Node node = nodes_[at];
      const size_t index = node.index + 1;
      if (const Footstep& end = ends_[index % 2];
          CanTake(StepBetween(node.footstep, end, index), limits_)) {
        plan->resize(index, (*plan)[0]);
        for (int n = at; n >= 0; n = nodes_[n].parent)
          (*plan)[nodes_[n].index] = nodes_[n].footstep;
        plan->push_back({end.position_m, end.heading_rad, true});
        return true;
      }
      for (const StepShape& step : steps) {
        // Of equally short plans, it prefers the straighter.
        Add({TakeStep(node.footstep, step, index), index, at,
             node.cost + 1 + 0.1 * std::abs(step.turn_rad) / limits_.max_turn_rad()});
      }
    }
    return false;
  }

 private:
  struct Node {
    Footstep footstep;
    size_t index;
    int parent;
    double cost;
  };

  void Add(const Node& node) {
    constexpr double kSameM = 0.04;
    const Footstep& foot = node.footstep;
    const Vector3 body_m =
        TakeStep(foot, {.width_m = stance_.half_width_m()}, node.index + 1).position_m;
    if (node.parent >= 0 && ClearanceM(body_m, obstacles_) < BodyRadiusM(stance_)) return;
    const auto [distance_m, way_rad] = map_.WayFrom(body_m);
    if (std::isinf(distance_m) || node.index + 2 > kMaxFootsteps ||
        !seen_
             .emplace(std::lround(foot.position_m[0] / kSameM),
                      std::lround(foot.position_m[1] / kSameM),
                      std::lround(3 * foot.heading_rad / limits_.max_turn_rad()), node.index % 2)
             .second) {
      return;
    }
    // Far from the goal it should face the way there, and near it face as the goal does.
    const double far = std::clamp(distance_m / limits_.max_forward_m() / 2 - 0.5, 0.0, 1.0);
    const double turn_rad = std::lerp(std::abs(WrapAngle(goal_.heading_rad - foot.heading_rad)),
                                      std::abs(WrapAngle(way_rad - foot.heading_rad)) +
                                          std::abs(WrapAngle(goal_.heading_rad - way_rad)),
                                      far);
    const double steps_left =
        distance_m / limits_.max_forward_m() + 0.5 * turn_rad / limits_.max_turn_rad();
    queue_.emplace(node.cost + kGreed * steps_left, static_cast<int>(nodes_.size()));
    nodes_.push_back(node);
  }

  const DistanceMap& map_;
  const Footstep goal_;
  const FootstepPlan ends_;
  const std::span<const Obstacle> obstacles_;
  const v1::Stance& stance_;
  const v1::StepLimits& limits_;
  std::vector<Node> nodes_;
  Queue queue_;
  std::set<std::tuple<int64_t, int64_t, int64_t, size_t>> seen_;
};

}  // namespace

double ClearanceM(const Vector3& point_m, std::span<const Obstacle> obstacles) {
  double least_m = INFINITY;
  for (const auto& [from_m, to_m, radius_m] : obstacles) {
    const Vector3 along_m = Minus(to_m, from_m), offset_m = Minus(point_m, from_m);
    const double share = (along_m[0] * offset_m[0] + along_m[1] * offset_m[1]) /
                         std::max(Square(PlanarNorm(along_m)), 1e-12);
    least_m =
        std::min(least_m, PlanarDistance(point_m, Lerp(from_m, to_m, std::clamp(share, 0.0, 1.0))) -
                              radius_m);
  }
  return least_m;
}

absl::StatusOr<FootstepPlan> PlanRoute(const Footstep& start, const Footstep& goal,
                                       std::span<const Obstacle> obstacles,
                                       const v1::Stance& stance, const v1::StepLimits& limits) {
  const double radius_m = BodyRadiusM(stance);
  ABSL_ASSIGN_OR_RETURN(const DistanceMap map, MapOf(start, goal, obstacles, radius_m));
  if (std::abs(goal.position_m[2] - start.position_m[2]) > kSameLevelM)
    return Invalid("the goal is not on the robot's level; give footsteps for stairs");
  for (const auto& [name, place] : {std::pair{"robot", &start}, {"goal", &goal}}) {
    if (ClearanceM(place->position_m, obstacles) < radius_m)
      return Invalid("the ", name, " is within the body's radius, ", radius_m,
                     " m, of an obstacle");
  }
  FootstepPlan plan = StandAt(
      {{start.position_m[0], start.position_m[1], goal.position_m[2]}, start.heading_rad}, stance);
  if (!Search(map, goal, obstacles, stance, limits).Extend(&plan))
    return Invalid("no way to the goal keeps ", radius_m, " m from the obstacles");
  ClosePlan(stance, &plan);
  return plan;
}

}  // namespace stride
