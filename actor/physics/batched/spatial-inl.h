// Vectors, rotations and inertias of kWidth robots at once.
//
// Spatial vectors are in the world's axes and about the base's origin, with the angular part first.
// So no pass needs a change of frame, and all lengths are small enough for single precision.
#if defined(STRIDE_ACTOR_PHYSICS_BATCHED_SPATIAL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDE_ACTOR_PHYSICS_BATCHED_SPATIAL_INL_H_
#undef STRIDE_ACTOR_PHYSICS_BATCHED_SPATIAL_INL_H_
#else
#define STRIDE_ACTOR_PHYSICS_BATCHED_SPATIAL_INL_H_
#endif

#include "actor/physics/batched/link_tree.h"
#include "common/lanes/real-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

template <int N>
struct Vec {
  HWY_INLINE Real& operator[](int i) { return parts[i]; }
  HWY_INLINE const Real& operator[](int i) const { return parts[i]; }

  Real parts[N];
};

using Vec3 = Vec<3>;
using Spatial = Vec<6>;

// The upper triangle of a symmetric matrix, by columns.
template <int N>
struct Symmetric {
  static constexpr int IndexOf(int i, int j) {
    return i <= j ? j * (j + 1) / 2 + i : i * (i + 1) / 2 + j;
  }
  HWY_INLINE Real& operator()(int i, int j) { return upper[IndexOf(i, j)]; }
  HWY_INLINE const Real& operator()(int i, int j) const { return upper[IndexOf(i, j)]; }

  Vec<N*(N + 1) / 2> upper;
};

// Calls `body` with 0 to N - 1, as constants, so that arrays stay in registers.
template <int N, int First = 0>
HWY_INLINE void Unrolled(const auto& body) {
  if constexpr (First < N) {
    body(std::integral_constant<int, First>());
    Unrolled<N, First + 1>(body);
  }
}

// For the lambdas that Unrolled calls.
#undef STRIDE_INLINE
#define STRIDE_INLINE __attribute__((always_inline)) HWY_ATTR

template <int N>
HWY_INLINE Vec<N> Generate(const auto& part) {
  Vec<N> result;
  Unrolled<N>([&](auto i) STRIDE_INLINE { result[i] = part(i); });
  return result;
}

// Calls `body` with the row and column of each entry of the upper triangle.
template <int N>
HWY_INLINE void EachUpper(const auto& body) {
  Unrolled<N>([&](auto j) STRIDE_INLINE {
    Unrolled<decltype(j)::value + 1>([&](auto i) STRIDE_INLINE { body(i, j); });
  });
}

template <int N>
HWY_INLINE Vec<N> Zero() {
  return Generate<N>([](int) STRIDE_INLINE { return Real(0); });
}
template <int N>
HWY_INLINE Vec<N> operator+(const Vec<N>& a, const Vec<N>& b) {
  return Generate<N>([&](int i) STRIDE_INLINE { return a[i] + b[i]; });
}
template <int N>
HWY_INLINE Vec<N> operator-(const Vec<N>& a, const Vec<N>& b) {
  return Generate<N>([&](int i) STRIDE_INLINE { return a[i] - b[i]; });
}
template <int N>
HWY_INLINE Vec<N> operator*(const Vec<N>& a, Real factor) {
  return Generate<N>([&](int i) STRIDE_INLINE { return a[i] * factor; });
}
template <int N>
HWY_INLINE void operator+=(Vec<N>& a, const Vec<N>& b) {
  a = a + b;
}
template <int N>
HWY_INLINE void operator-=(Vec<N>& a, const Vec<N>& b) {
  a = a - b;
}
template <int N>
HWY_INLINE Vec<N> Select(Mask mask, const Vec<N>& yes, const Vec<N>& no) {
  return Generate<N>([&](int i) STRIDE_INLINE { return Select(mask, yes[i], no[i]); });
}

HWY_INLINE Vec3 Broadcast(const Float3& v) { return {v[0], v[1], v[2]}; }
HWY_INLINE Vec3 Load(const Lanes3& rows, int first) {
  return {Load(rows[0], first), Load(rows[1], first), Load(rows[2], first)};
}
HWY_INLINE void Store(const Vec3& v, Lanes3& rows, int first) {
  for (int i = 0; i < 3; ++i) Store(v[i], rows[i], first);
}

HWY_INLINE Real Dot(const Vec3& a, const Vec3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
HWY_INLINE Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

HWY_INLINE Vec3 Angular(const Spatial& s) { return {s[0], s[1], s[2]}; }
HWY_INLINE Vec3 Linear(const Spatial& s) { return {s[3], s[4], s[5]}; }
HWY_INLINE Spatial Join(const Vec3& angular, const Vec3& linear) {
  return {angular[0], angular[1], angular[2], linear[0], linear[1], linear[2]};
}
// In two halves, which the CPU works on side by side.
HWY_INLINE Real Dot(const Spatial& a, const Spatial& b) {
  return Dot(Angular(a), Angular(b)) + Dot(Linear(a), Linear(b));
}
// A force through a point.
HWY_INLINE Spatial Wrench(const Vec3& point, const Vec3& force) {
  return Join(Cross(point, force), force);
}
// The velocity, or acceleration, of a point of a body.
HWY_INLINE Vec3 AtPoint(const Spatial& motion, const Vec3& point) {
  return Linear(motion) + Cross(Angular(motion), point);
}

template <int N>
HWY_INLINE Vec<N> operator*(const Symmetric<N>& m, const Vec<N>& v) {
  return Generate<N>([&](int i) STRIDE_INLINE {
    return Dot(Generate<N>([&](int j) STRIDE_INLINE { return m(i, j); }), v);
  });
}

struct Pose {
  HWY_INLINE Vec3 Turn(const Vec3& v) const {
    return axes[0] * v[0] + axes[1] * v[1] + axes[2] * v[2];
  }
  HWY_INLINE Vec3 TurnBack(const Vec3& v) const {
    return {Dot(axes[0], v), Dot(axes[1], v), Dot(axes[2], v)};
  }
  HWY_INLINE Vec3 Place(const Vec3& point) const {
    return origin + axes[0] * point[0] + axes[1] * point[1] + axes[2] * point[2];
  }
  HWY_INLINE Pose Place(const Placement& inner) const {
    return {Place(Broadcast(inner.origin_m)),
            {Turn(Broadcast(inner.axes[0])), Turn(Broadcast(inner.axes[1])),
             Turn(Broadcast(inner.axes[2]))}};
  }

  Vec3 origin;
  Vec3 axes[3];
};

// At the origin, turned by a unit quaternion.
HWY_INLINE Pose PoseOf(const Vec<4>& q) {
  const Real w = q[0], x = q[1], y = q[2], z = q[3];
  return {Zero<3>(),
          {{1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
           {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
           {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)}}};
}

// A rigid body's, about some origin.
struct Inertia {
  // Of a body with this inertia about its centre of mass.
  static HWY_INLINE Inertia Of(Real mass, const Vec3& com, const Symmetric<3>& about_com) {
    Inertia inertia{mass, com * mass, about_com};
    EachUpper<3>([&](int i, int j) STRIDE_INLINE {
      const int a = (i + 1) % 3, b = (i + 2) % 3;
      inertia.rotational(i, j) =
          i == j ? about_com(i, j) + inertia.moment[a] * com[a] + inertia.moment[b] * com[b]
                 : about_com(i, j) - inertia.moment[i] * com[j];
    });
    return inertia;
  }

  HWY_INLINE Spatial operator*(const Spatial& s) const {
    return Join(rotational * Angular(s) + Cross(moment, Linear(s)),
                Linear(s) * mass - Cross(moment, Angular(s)));
  }

  HWY_INLINE void AddTo(Symmetric<6>& m) const {
    EachUpper<3>([&](int i, int j) STRIDE_INLINE { m(i, j) += rotational(i, j); });
    Unrolled<3>([&](int i) STRIDE_INLINE {
      const int a = (i + 1) % 3, b = (i + 2) % 3;
      m(3 + i, 3 + i) += mass;
      m(b, 3 + a) += moment[i];
      m(a, 3 + b) -= moment[i];
    });
  }

  Real mass;
  // Mass times the centre of mass.
  Vec3 moment;
  Symmetric<3> rotational;
};

// The factors L D Lᵀ of a positive definite matrix.
class Cholesky {
 public:
  HWY_INLINE void Factor(Symmetric<6> m) {
    Unrolled<6>([&](auto k) STRIDE_INLINE {
      constexpr int kNext = decltype(k)::value + 1;
      const Real inverse = factors_(k, k) = 1 / m(k, k);
      Unrolled<6, kNext>([&](auto i) STRIDE_INLINE {
        const Real ratio = factors_(k, i) = m(k, i) * inverse;
        Unrolled<6, decltype(i)::value>([&](int j) STRIDE_INLINE { m(i, j) -= ratio * m(k, j); });
      });
    });
  }

  HWY_INLINE Spatial Solve(Spatial x) const {
    EachUpper<6>([&](int k, int i) STRIDE_INLINE {
      if (k < i) x[i] -= factors_(k, i) * x[k];
    });
    x = Generate<6>([&](int i) STRIDE_INLINE { return x[i] * factors_(i, i); });
    EachUpper<6>([&](int k, int i) STRIDE_INLINE {
      if (k < i) x[5 - i] -= factors_(5 - i, 5 - k) * x[5 - k];
    });
    return x;
  }

 private:
  // The inverse of D on the diagonal, and Lᵀ above it.
  Symmetric<6> factors_;
};

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // STRIDE_ACTOR_PHYSICS_BATCHED_SPATIAL_INL_H_
