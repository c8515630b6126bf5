#ifndef STRIDE_COMMON_BASE_RANDOM_H_
#define STRIDE_COMMON_BASE_RANDOM_H_

#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>

namespace stride {

// What a stream of random numbers is for, so that no two uses of a seed share one.
enum class Stream : uint64_t {
  kEnvironment = 1,
  kWeights,
  kShuffle,
  kTest,
  kSelection,
  kSelfTest,
  kTestPlan,
  kTerrain,
  // An environment's own.
  kFirstEpisode,
  kBody,
  kMotors,
  kSensors,
  kStart,
  kPhase,
  kCommand,
  kPush,
  kKick,
  kPunch,
  kWander,
  kInputNoise,
  kActionNoise,
  kQuiet,
};

// SplitMix64, keyed by a seed, a purpose and a counter. Its draws are the same with any standard
// library.
class Random {
 public:
  explicit Random(uint64_t state) : state_(state) {}
  Random(uint64_t seed, Stream stream, uint64_t index)
      : state_(Mix(Mix(Mix(seed) + static_cast<uint64_t>(stream)) + index)) {}

  uint64_t Next() { return Mix(state_ += 0x9e3779b97f4a7c15); }
  // In [0, 1).
  double Unit() { return static_cast<double>(Next() >> 11) * 0x1p-53; }
  double Uniform(double min, double max) { return min + (max - min) * Unit(); }
  double Within(double half_width) { return Uniform(-half_width, half_width); }
  int Below(int count) { return static_cast<int>(Unit() * count); }

  void FillNormal(std::span<float> values) {
    for (size_t i = 0; i < values.size(); i += 2) {
      const float radius = std::sqrt(-2 * std::log(static_cast<float>(1 - Unit())));
      const auto angle = static_cast<float>(2 * std::numbers::pi * Unit());
      values[i] = radius * std::cos(angle);
      if (i + 1 < values.size()) values[i + 1] = radius * std::sin(angle);
    }
  }

  template <typename T>
  void Shuffle(std::span<T> values) {
    for (int i = values.size(); i > 1; --i) std::swap(values[i - 1], values[Below(i)]);
  }

 private:
  static uint64_t Mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  }

  uint64_t state_;
};

// From a task's Range or Factor.
double Draw(const auto& range, Random& random) { return random.Uniform(range.min(), range.max()); }

}  // namespace stride

#endif  // STRIDE_COMMON_BASE_RANDOM_H_
