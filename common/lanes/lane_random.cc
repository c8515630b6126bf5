#include "common/lanes/lane_random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/lanes/lane_random.cc"
#include "hwy/foreach_target.h"
// What follows is compiled once for each instruction set.
#include "common/lanes/real-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

namespace {

// Hashes a counter with each lane's 64-bit key, in 32-bit arithmetic.
class Draws {
 public:
  Draws(const LaneRandom& random, Stream purpose, int first) {
    std::array<uint32_t, kWidth> low, high;
    for (int i = 0; i < kWidth; ++i) {
      const uint64_t key = random.For(first + i, purpose).Next();
      low[i] = key;
      high[i] = key >> 32;
    }
    low_ = hn::LoadU(Words(), low.data());
    high_ = hn::LoadU(Words(), high.data());
  }

  // In (0, 1).
  HWY_INLINE Real Unit(uint32_t counter) const {
    const Word bits =
        Mix(hn::Xor(Mix(hn::Add(low_, hn::Set(Words(), counter * 0x9e3779b9U))), high_));
    const auto top = hn::BitCast(hn::RebindToSigned<Tag>(), hn::ShiftRight<9>(bits));
    return (Real(hn::ConvertTo(Tag(), top)) + 0.5F) * 0x1p-23F;
  }

 private:
  using Words = hn::RebindToUnsigned<Tag>;
  using Word = hn::Vec<Words>;

  // MurmurHash3's finaliser.
  static HWY_INLINE Word Mix(Word x) {
    x = hn::Mul(hn::Xor(x, hn::ShiftRight<16>(x)), hn::Set(Words(), 0x85ebca6bU));
    x = hn::Mul(hn::Xor(x, hn::ShiftRight<13>(x)), hn::Set(Words(), 0xc2b2ae35U));
    return hn::Xor(x, hn::ShiftRight<16>(x));
  }

  Word low_, high_;
};

}  // namespace

void FillUniform(const LaneRandom& random, Stream purpose, std::span<const float> half_widths,
                 std::span<Lanes> rows) {
  for (int first = 0; first < kLanes; first += kWidth) {
    const Draws draws(random, purpose, first);
    for (size_t i = 0; i < rows.size(); ++i)
      Store(half_widths[i] > 0 ? (2 * draws.Unit(i) - 1) * half_widths[i] : 0, rows[i], first);
  }
}

// By the Box-Muller transform.
void FillNormal(const LaneRandom& random, Stream purpose, std::span<Lanes> rows) {
  for (int first = 0; first < kLanes; first += kWidth) {
    const Draws draws(random, purpose, first);
    for (size_t i = 0; i < rows.size(); i += 2) {
      const Real radius = Sqrt(-2 * Real(hn::Log(Tag(), draws.Unit(i).raw)));
      Real sine, cosine;
      hn::SinCos(Tag(), (draws.Unit(i + 1) * kTwoPi).raw, sine.raw, cosine.raw);
      Store(radius * cosine, rows[i], first);
      if (i + 1 < rows.size()) Store(radius * sine, rows[i + 1], first);
    }
  }
}

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stride {

HWY_EXPORT(FillUniform);
HWY_EXPORT(FillNormal);

void LaneRandom::FillUniform(Stream purpose, std::span<const float> half_widths,
                             std::span<Lanes> rows) const {
  HWY_DYNAMIC_DISPATCH(FillUniform)(*this, purpose, half_widths, rows);
}

void LaneRandom::FillNormal(Stream purpose, std::span<Lanes> rows) const {
  HWY_DYNAMIC_DISPATCH(FillNormal)(*this, purpose, rows);
}

}  // namespace stride
#endif  // HWY_ONCE
