#include "common/policy/dense_layer.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/policy/dense_layer.cc"
#include "hwy/foreach_target.h"
// What follows is compiled once for each instruction set.
#include "common/policy/activation-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

namespace {

// A strip is two vectors wide, and a tile of its rows stays in registers.
constexpr int kStripWidth = 2 * kWidth;

// Masked stores are slow on some CPUs, so whole vectors avoid them.
HWY_INLINE void StoreSome(Real value, float* out, size_t count) {
  count >= kWidth ? hn::StoreU(value.raw, Tag(), out) : hn::StoreN(value.raw, Tag(), out, count);
}

template <int Rows>
HWY_INLINE void Tile(const DenseLayer::Product& p, const float* strip, int row, int column) {
  const float* x = p.x + static_cast<size_t>(row) * p.inputs;
  const size_t inputs = p.inputs;
  hn::Vec<Tag> sums[Rows][2];
  HWY_UNROLL(6)
  for (int i = 0; i < Rows; ++i) {
    sums[i][0] = hn::LoadU(Tag(), strip);
    sums[i][1] = hn::LoadU(Tag(), strip + kWidth);
  }
  for (size_t k = 0; k < inputs; ++k) {
    strip += kStripWidth;
    const auto left = hn::LoadU(Tag(), strip), right = hn::LoadU(Tag(), strip + kWidth);
    HWY_UNROLL(6)
    for (int i = 0; i < Rows; ++i) {
      const auto input = hn::Set(Tag(), x[i * inputs + k]);
      sums[i][0] = hn::MulAdd(input, left, sums[i][0]);
      sums[i][1] = hn::MulAdd(input, right, sums[i][1]);
    }
  }
  HWY_UNROLL(12)
  for (int i = 0; i < 2 * Rows; ++i) {
    const int first = column + i % 2 * kWidth;
    if (first >= p.outputs) continue;
    StoreSome(sums[i / 2][i % 2], p.y + static_cast<size_t>(row + i / 2) * p.outputs + first,
              p.outputs - first);
  }
}

}  // namespace

int StripWidth() { return kStripWidth; }

void Multiply(const DenseLayer::Product& p) {
  // Blocks of rows keep x in the cache while the strips pass over it.
  constexpr int kBlockRows = 96;
  for (int first = 0; first < p.rows; first += kBlockRows) {
    const int end = std::min(p.rows, first + kBlockRows);
    for (int column = 0; column < p.outputs; column += kStripWidth) {
      const float* strip = p.strips + static_cast<size_t>(column) * (p.inputs + 1);
      int row = first;
      for (; row + 6 <= end && end - row != 8; row += 6) Tile<6>(p, strip, row, column);
      for (; row + 4 <= end; row += 4) Tile<4>(p, strip, row, column);
      for (; row < end; ++row) Tile<1>(p, strip, row, column);
    }
  }
  const size_t size =
      p.activation == Activation::kNone ? 0 : static_cast<size_t>(p.rows) * p.outputs;
  for (size_t i = 0; i < size; i += kWidth) {
    const Real y =
        size - i >= kWidth ? hn::LoadU(Tag(), p.y + i) : hn::LoadN(Tag(), p.y + i, size - i);
    StoreSome(Activate(y, p.activation), p.y + i, size - i);
  }
}

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stride {

HWY_EXPORT(StripWidth);
HWY_EXPORT(Multiply);

void DenseLayer::Load(std::span<const float> weights, std::span<const float> biases,
                      Activation activation) {
  constexpr size_t kLineFloats = 16;
  const int width = HWY_DYNAMIC_DISPATCH(StripWidth)();
  multiply_ = HWY_DYNAMIC_POINTER(Multiply);
  outputs_ = static_cast<int>(biases.size());
  inputs_ = static_cast<int>(weights.size() / biases.size());
  activation_ = activation;
  const size_t padded = (outputs_ + width - 1) / width * width;
  strips_.resize(padded * (inputs_ + 1) + kLineFloats);
  offset_ = -(reinterpret_cast<uintptr_t>(strips_.data()) / sizeof(float)) % kLineFloats;
  float* out = strips_.data() + offset_;
  for (int column = 0; column < outputs_; column += width) {
    const int columns = std::min(width, outputs_ - column);
    for (int k = -1; k < inputs_; ++k, out += width) {
      const float* row = k < 0 ? biases.data() : &weights[static_cast<size_t>(k) * outputs_];
      std::copy_n(row + column, columns, out);
    }
  }
}

void DenseLayer::Apply(const float* x, int rows, float* y) const {
  multiply_({x, strips_.data() + offset_, y, rows, inputs_, outputs_, activation_});
}

}  // namespace stride
#endif  // HWY_ONCE
