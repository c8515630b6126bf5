#include "learner/ppo/normalizer.h"

#include <algorithm>
#include <cmath>

#include "common/base/geometry.h"
#include "common/base/numbers.h"

namespace stride {

namespace {

// Keeps an input that barely moved in training from being magnified without bound.
constexpr double kVarianceFloor = 0.05 * 0.05;

}  // namespace

void Accumulate(std::span<const float> frame, v1::RunningMoments* moments) {
  const std::span<double> sums = Sized(moments->mutable_sums(), frame.size());
  const std::span<double> squares = Sized(moments->mutable_square_sums(), frame.size());
  for (size_t i = 0; i < frame.size(); ++i) {
    sums[i] += frame[i];
    squares[i] += Square(frame[i]);
  }
  moments->set_count(moments->count() + 1);
}

Normalizer Normalizer::From(const v1::RunningMoments& moments, int size,
                            const v1::MirrorMap* mirror) {
  Normalizer result{std::vector<float>(size, 0), std::vector<float>(size, 1)};
  if (moments.count() == 0) return result;
  for (int i = 0; i < size; ++i) {
    const int twin = mirror != nullptr ? mirror->sources(i) : i;
    const double sign = mirror != nullptr ? mirror->signs(i) : 1;
    const double mean = (moments.sums(i) + sign * moments.sums(twin)) / (2 * moments.count());
    const double square =
        (moments.square_sums(i) + moments.square_sums(twin)) / (2 * moments.count());
    result.mean[i] = static_cast<float>(mean);
    result.gain[i] = static_cast<float>(1 / std::sqrt(square - mean * mean + kVarianceFloor));
  }
  return result;
}

v1::RunningMoments Normalizer::ToMoments(double count) const {
  v1::RunningMoments moments;
  moments.set_count(count);
  for (size_t i = 0; i < mean.size(); ++i) {
    moments.add_sums(count * mean[i]);
    moments.add_square_sums(count * (1 / Square(gain[i]) - kVarianceFloor + Square(mean[i])));
  }
  return moments;
}

void Normalizer::Apply(std::span<const float> in, std::span<float> out) const {
  const size_t size = mean.size();
  for (size_t start = 0; start < in.size(); start += size) {
    for (size_t i = 0; i < size; ++i) out[start + i] = (in[start + i] - mean[i]) * gain[i];
  }
}

}  // namespace stride
