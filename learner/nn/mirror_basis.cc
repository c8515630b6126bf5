#include "learner/nn/mirror_basis.h"

#include <numbers>

namespace stride {

void MirrorBasis::Change::Apply(std::span<const float> rows, float* out) const {
  for (const float* row = rows.data(); row < rows.data() + rows.size(); row += entries.size()) {
    for (const Entry& e : entries)
      *out++ = e.first_weight * row[e.first] + e.second_weight * row[e.second] + e.offset;
  }
}

MirrorBasis::Change MirrorBasis::Change::After(std::span<const float> mean,
                                               std::span<const float> gain) const {
  Change both = *this;
  for (Entry& e : both.entries) {
    e.first_weight *= gain[e.first];
    e.second_weight *= gain[e.second];
    e.offset -= e.first_weight * mean[e.first] + e.second_weight * mean[e.second];
  }
  return both;
}

MirrorBasis::Change MirrorBasis::Change::Squared() const {
  Change squared = *this;
  for (Entry& e : squared.entries)
    e = {e.first, e.second, e.first_weight * e.first_weight, e.second_weight * e.second_weight};
  return squared;
}

MirrorBasis::MirrorBasis(const v1::MirrorMap& mirror, int copies) {
  constexpr float kHalfRoot = std::numbers::sqrt2_v<float> / 2;
  const int width = mirror.sources_size();
  unfold_.entries.resize(static_cast<size_t>(copies) * width);
  for (const float parity : {1.0F, -1.0F}) {
    even_ = size();
    for (int i = 0; i < copies * width; ++i) {
      const int partner = i - i % width + mirror.sources(i % width), place = size();
      const float sign = parity * mirror.signs(i % width);
      if (partner == i && sign > 0) {
        fold_.entries.push_back({i, i, 1, 0});
        unfold_.entries[i] = {place, place, 1, 0};
      }
      if (partner <= i) continue;
      fold_.entries.push_back({i, partner, kHalfRoot, sign * kHalfRoot});
      for (const auto& [index, weight] : {std::pair{i, kHalfRoot}, {partner, sign * kHalfRoot}}) {
        Change::Entry& back = unfold_.entries[index];
        (parity > 0 ? back.first : back.second) = place;
        (parity > 0 ? back.first_weight : back.second_weight) = weight;
      }
    }
  }
}

}  // namespace stride
