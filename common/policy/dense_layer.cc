#include "common/policy/dense_layer.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace stride {
namespace {

struct Product {
  const float* x;
  const float* strips;
  float* y;
  int rows, inputs, outputs;
  bool elu;
};

// A strip is two vectors wide, and a tile of its rows stays in registers.
template <int kLanes>
struct Kernel {
  using Floats [[gnu::vector_size(4 * kLanes)]] = float;
  using Integers [[gnu::vector_size(4 * kLanes)]] = int32_t;
  static constexpr int kWidth = 2 * kLanes;

  // exp(x) = 2^n exp(r) with |r| <= ln(2) / 2, where a short series reaches float precision.
  [[gnu::always_inline]] static void Elu(Floats& value) {
    const Floats zero = {};
    const Floats floor = zero - 30.0F;
    Floats x = value < zero ? value : zero;
    x = x > floor ? x : floor;
    const Integers n = __builtin_convertvector(x * 1.44269504F - 0.5F, Integers);
    const Floats r = x - __builtin_convertvector(n, Floats) * 0.69314718F;
    Floats series = r * (1.0F / 720) + 1.0F / 120;
    series = series * r + 1.0F / 24;
    series = series * r + 1.0F / 6;
    series = series * r + 0.5F;
    series = series * r + 1.0F;
    const auto power = reinterpret_cast<Floats>((n + 127) << 23);
    value = value < zero ? series * r * power + (power - 1.0F) : value;
  }

  template <int kRows>
  [[gnu::always_inline]] static void Tile(const Product& p, const float* strip, int row,
                                          int column) {
    const float* x = p.x + static_cast<size_t>(row) * p.inputs;
    const size_t stride = p.inputs;
    Floats left, right, sums[kRows][2];
    std::memcpy(&left, strip, sizeof left);
    std::memcpy(&right, strip + kLanes, sizeof right);
#pragma GCC unroll 6
    for (int i = 0; i < kRows; ++i) {
      sums[i][0] = left;
      sums[i][1] = right;
    }
    for (size_t k = 0; k < stride; ++k) {
      strip += kWidth;
      std::memcpy(&left, strip, sizeof left);
      std::memcpy(&right, strip + kLanes, sizeof right);
#pragma GCC unroll 6
      for (int i = 0; i < kRows; ++i) {
        sums[i][0] += x[i * stride + k] * left;
        sums[i][1] += x[i * stride + k] * right;
      }
    }
    const int columns = std::min(kWidth, p.outputs - column);
#pragma GCC unroll 6
    for (int i = 0; i < kRows; ++i) {
      Floats halves[2] = {sums[i][0], sums[i][1]};
      if (p.elu) {
        Elu(halves[0]);
        Elu(halves[1]);
      }
      float* y = p.y + static_cast<size_t>(row + i) * p.outputs + column;
      if (columns == kWidth) {
        std::memcpy(y, &halves[0], sizeof left);
        std::memcpy(y + kLanes, &halves[1], sizeof left);
      } else {
        std::memcpy(y, halves, columns * sizeof(float));
      }
    }
  }

  [[gnu::always_inline]] static void Run(const Product& p) {
    // Blocks of rows keep x in the cache while the strips pass over it.
    constexpr int kBlockRows = 96;
    for (int first = 0; first < p.rows; first += kBlockRows) {
      const int end = std::min(p.rows, first + kBlockRows);
      for (int column = 0; column < p.outputs; column += kWidth) {
        const float* strip = p.strips + static_cast<size_t>(column) * (p.inputs + 1);
        int row = first;
        for (; row + 6 <= end && end - row != 8; row += 6) Tile<6>(p, strip, row, column);
        for (; row + 4 <= end; row += 4) Tile<4>(p, strip, row, column);
        for (; row < end; ++row) Tile<1>(p, strip, row, column);
      }
    }
  }
};

struct Implementation {
  int width;
  void (*run)(const Product&);
};

void RunPortable(const Product& product) { Kernel<4>::Run(product); }

#ifdef __x86_64__
[[gnu::target("avx2,fma")]] void RunAvx2(const Product& product) { Kernel<8>::Run(product); }
[[gnu::target("avx512f,fma")]] void RunAvx512(const Product& product) { Kernel<16>::Run(product); }
#endif

Implementation ForThisCpu() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return {Kernel<16>::kWidth, RunAvx512};
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return {Kernel<8>::kWidth, RunAvx2};
  }
#endif
  return {Kernel<4>::kWidth, RunPortable};
}

}  // namespace

void DenseLayer::Load(std::span<const float> weights, std::span<const float> biases,
                      Activation activation) {
  constexpr size_t kLineFloats = 16;
  const int width = ForThisCpu().width;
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
  ForThisCpu().run(
      {x, strips_.data() + offset_, y, rows, inputs_, outputs_, activation_ == Activation::kElu});
  const std::span<float> values(y, static_cast<size_t>(rows) * outputs_);
  if (activation_ == Activation::kRelu) {
    for (float& value : values) value = std::max(value, 0.0F);
  } else if (activation_ == Activation::kTanh) {
    for (float& value : values) value = std::tanh(value);
  }
}

}  // namespace stride
