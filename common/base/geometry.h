// Frames are right-handed: x forward, y left, z up.
#ifndef STRIDE_COMMON_BASE_GEOMETRY_H_
#define STRIDE_COMMON_BASE_GEOMETRY_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace stride {

using Vector3 = std::array<double, 3>;

inline constexpr double kTwoPi = 2 * std::numbers::pi;

inline double Square(double x) { return x * x; }
inline double WrapAngle(double angle_rad) { return std::remainder(angle_rad, kTwoPi); }

inline double PlanarNorm(const Vector3& v) { return std::sqrt(v[0] * v[0] + v[1] * v[1]); }
inline double PlanarDistance(const Vector3& a, const Vector3& b) {
  return PlanarNorm({a[0] - b[0], a[1] - b[1], 0});
}

inline Vector3 Plus(const Vector3& a, const Vector3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline Vector3 Minus(const Vector3& a, const Vector3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline Vector3 Lerp(const Vector3& a, const Vector3& b, double share) {
  return {a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]), a[2] + share * (b[2] - a[2])};
}
inline double Norm(const Vector3& v) { return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }
inline double Distance(const Vector3& a, const Vector3& b) { return Norm(Minus(a, b)); }

// From 0 to 1 as x goes from 0 to 1, with no slope at either end.
inline double SmoothStep(double x) {
  x = std::clamp(x, 0.0, 1.0);
  return x * x * (3 - 2 * x);
}

// Turns a vector about z.
inline Vector3 Yawed(const Vector3& v, double yaw_rad) {
  const double cosine = std::cos(yaw_rad), sine = std::sin(yaw_rad);
  return {cosine * v[0] - sine * v[1], sine * v[0] + cosine * v[1], v[2]};
}

// A vector of the world in the frame of a body that the unit quaternion (w, x, y, z) turns. T is a
// number, or a batch of them.
template <typename T>
std::array<T, 3> Unrotated(const std::array<T, 4>& q, const std::array<T, 3>& v) {
  const auto& [w, x, y, z] = q;
  const T a = (v[1] * z - v[2] * y) * 2, b = (v[2] * x - v[0] * z) * 2,
          c = (v[0] * y - v[1] * x) * 2;
  return {v[0] + w * a + b * z - c * y, v[1] + w * b + c * x - a * z, v[2] + w * c + a * y - b * x};
}

// Rotates vectors from a body's frame into the world's. Must have unit length unless stated.
struct Quaternion {
  double w = 1, x = 0, y = 0, z = 0;

  double Norm() const { return std::sqrt(w * w + x * x + y * y + z * z); }
  Quaternion Normalized() const {
    const double norm = Norm();
    return {w / norm, x / norm, y / norm, z / norm};
  }
  Quaternion operator*(const Quaternion& q) const {
    return {w * q.w - x * q.x - y * q.y - z * q.z, w * q.x + x * q.w + y * q.z - z * q.y,
            w * q.y - x * q.z + y * q.w + z * q.x, w * q.z + x * q.y - y * q.x + z * q.w};
  }
  Quaternion Inverse() const { return {w, -x, -y, -z}; }
  Vector3 WorldToBody(const Vector3& v) const { return Unrotated({w, x, y, z}, v); }
  Vector3 BodyToWorld(const Vector3& v) const { return Inverse().WorldToBody(v); }

  // The unit vector along gravity, in the body's frame.
  Vector3 Down() const {
    return {2 * (w * y - x * z), -2 * (w * x + y * z), 2 * (x * x + y * y) - 1};
  }
  double YawRad() const { return std::atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)); }
};

}  // namespace stride

#endif  // STRIDE_COMMON_BASE_GEOMETRY_H_
