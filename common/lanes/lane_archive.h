#ifndef STRIDE_COMMON_LANES_LANE_ARCHIVE_H_
#define STRIDE_COMMON_LANES_LANE_ARCHIVE_H_

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "common/lanes/lanes.h"

namespace stride {

// Saves one lane of a batch as bytes, or loads it. A class lists its state once, in a method
// `Transfer(LaneArchive&)`, which serves both.
class LaneArchive {
 public:
  static LaneArchive Saving(int lane) { return {lane, false, {}}; }
  static LaneArchive Loading(int lane, std::string_view bytes) { return {lane, true, bytes}; }

  int lane() const { return lane_; }
  bool loading() const { return loading_; }
  std::string_view saved() const { return {out_.data(), saved_bytes_}; }
  // After loading: whether the bytes were exactly those asked for, and passed every Require.
  bool ok() const { return ok_ && in_.empty(); }
  void Require(bool condition) { ok_ &= condition; }

  // T must have no padding, so that equal states give equal bytes.
  template <typename T>
  void Values(std::span<T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (!loading()) {
      std::memcpy(Give(values.size_bytes()), values.data(), values.size_bytes());
    } else if (const char* bytes = Take(values.size_bytes())) {
      std::memcpy(values.data(), bytes, values.size_bytes());
    }
  }
  template <typename... T>
  void Value(T&... values) {
    (Values(std::span(&values, 1)), ...);
  }

  // This lane of each of the arguments, which are Lanes or nested ranges of them.
  template <typename... T>
  void Rows(T&&... rows) {
    (AnyRows(rows), ...);
  }

 private:
  LaneArchive(int lane, bool loading, std::string_view in)
      : lane_(lane), loading_(loading), in_(in) {}

  char* Give(size_t size) {
    constexpr size_t kUsualBytes = 4096;
    if (saved_bytes_ + size > out_.size())
      out_.resize(std::max(kUsualBytes, 2 * (saved_bytes_ + size)));
    return out_.data() + std::exchange(saved_bytes_, saved_bytes_ + size);
  }
  const char* Take(size_t size) {
    Require(size <= in_.size());
    return ok_ ? std::exchange(in_, in_.substr(size)).data() : nullptr;
  }

  template <typename T>
  void AnyRows(T& rows) {
    if constexpr (std::is_same_v<T, Lanes>) {
      Column({&rows, 1});
    } else if constexpr (std::is_same_v<typename T::value_type, Lanes>) {
      Column(rows);
    } else {
      for (auto& part : rows) AnyRows(part);
    }
  }

  [[gnu::always_inline]] void Column(std::span<Lanes> rows) {
    const int lane = lane_;
    if (!loading()) {
      char* bytes = Give(rows.size() * sizeof(float));
      for (size_t i = 0; i < rows.size(); ++i)
        std::memcpy(bytes + i * sizeof(float), &rows[i][lane], sizeof(float));
    } else if (const char* bytes = Take(rows.size() * sizeof(float))) {
      for (size_t i = 0; i < rows.size(); ++i)
        std::memcpy(&rows[i][lane], bytes + i * sizeof(float), sizeof(float));
    }
  }

  const int lane_;
  const bool loading_;
  std::string out_;
  size_t saved_bytes_ = 0;
  std::string_view in_;
  bool ok_ = true;
};

}  // namespace stride

#endif  // STRIDE_COMMON_LANES_LANE_ARCHIVE_H_
