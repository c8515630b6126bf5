// Robots are computed sixteen at a time, one in each lane. Nothing in a lane may depend on another
// lane, so that a robot's results are the same in any batch.
#ifndef STRIDE_COMMON_LANES_LANES_H_
#define STRIDE_COMMON_LANES_LANES_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <span>

#include "common/base/geometry.h"

namespace stride {

inline constexpr int kLanes = 16;

// One quantity of every robot in a batch.
struct alignas(64) Lanes {
  // Applies a function of numbers to each lane, in a loop that the compiler vectorises.
  [[gnu::always_inline]] static Lanes Map(const auto& function, const auto&... arguments) {
    Lanes result;
#pragma GCC unroll 4
    for (int lane = 0; lane < kLanes; ++lane) result[lane] = function(arguments[lane]...);
    return result;
  }
  static Lanes All(double value) {
    return Map([&] { return static_cast<float>(value); });
  }

  float& operator[](int lane) { return values[lane]; }
  const float& operator[](int lane) const { return values[lane]; }

  friend Lanes operator+(const Lanes& a, const Lanes& b) { return Map(std::plus(), a, b); }
  friend Lanes operator-(const Lanes& a, const Lanes& b) { return Map(std::minus(), a, b); }
  friend Lanes operator*(const Lanes& a, const Lanes& b) { return Map(std::multiplies(), a, b); }
  friend Lanes operator+(const Lanes& a, double b) { return a + All(b); }
  friend Lanes operator*(const Lanes& a, double b) { return a * All(b); }

  std::array<float, kLanes> values{};
};

using Lanes3 = std::array<Lanes, 3>;
// A quaternion's w, x, y and z.
using Lanes4 = std::array<Lanes, 4>;

inline Lanes Clamped(const Lanes& lanes, float min, float max) {
  return Lanes::Map([&](float x) { return std::min(std::max(x, min), max); }, lanes);
}

inline Vector3 InLane(const Lanes3& v, int lane) { return {v[0][lane], v[1][lane], v[2][lane]}; }
inline Quaternion InLane(const Lanes4& q, int lane) {
  return {q[0][lane], q[1][lane], q[2][lane], q[3][lane]};
}
// Gives each row its value in this lane.
inline void SetLane(std::span<Lanes> rows, int lane, const auto& values) {
  for (size_t i = 0; i < rows.size(); ++i) rows[i][lane] = static_cast<float>(values[i]);
}
inline void SetLane(Lanes4& rows, int lane, const Quaternion& q) {
  SetLane(rows, lane, std::array{q.w, q.x, q.y, q.z});
}

// A set of lanes, with a bit for each.
using LaneMask = uint32_t;

constexpr LaneMask FirstLanes(int count) { return (LaneMask{1} << count) - 1; }
constexpr LaneMask OnlyLane(int lane) { return LaneMask{1} << lane; }
constexpr bool HasLane(LaneMask lanes, int lane) { return (lanes & OnlyLane(lane)) != 0; }

// For `for (const int lane : EachLane(mask))`, in rising order.
class EachLane {
 public:
  explicit EachLane(LaneMask lanes) : lanes_(lanes) {}

  EachLane begin() const { return *this; }
  static EachLane end() { return EachLane(0); }
  int operator*() const { return std::countr_zero(lanes_); }
  void operator++() { lanes_ &= lanes_ - 1; }
  bool operator==(const EachLane&) const = default;

 private:
  LaneMask lanes_;
};

}  // namespace stride

#endif  // STRIDE_COMMON_LANES_LANES_H_
