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
  // Appends to `bytes`.
  static LaneArchive Saving(int lane, std::string* bytes) { return {lane, bytes, {}}; }
  static LaneArchive Loading(int lane, std::string_view bytes) { return {lane, nullptr, bytes}; }

  int lane() const { return lane_; }
  bool loading() const { return out_ == nullptr; }
  // After loading: whether the bytes were exactly those asked for, and passed every Require.
  bool ok() const { return ok_ && in_.empty(); }
  void Require(bool condition) { ok_ &= condition; }

  // T must have no padding, so that equal states give equal bytes.
  template <typename T>
  void Values(std::span<T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (!loading()) {
      out_->append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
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
  LaneArchive(int lane, std::string* out, std::string_view in) : lane_(lane), out_(out), in_(in) {}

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

  void Column(std::span<Lanes> rows) {
    const size_t size = rows.size() * sizeof(float);
    if (!loading()) {
      out_->resize(out_->size() + size);
      char* bytes = out_->data() + out_->size() - size;
      for (const Lanes& row : rows)
        std::memcpy(std::exchange(bytes, bytes + sizeof(float)), &row[lane_], sizeof(float));
    } else if (const char* bytes = Take(size)) {
      for (Lanes& row : rows)
        std::memcpy(&row[lane_], std::exchange(bytes, bytes + sizeof(float)), sizeof(float));
    }
  }

  const int lane_;
  std::string* out_;
  std::string_view in_;
  bool ok_ = true;
};

}  // namespace stride

#endif  // STRIDE_COMMON_LANES_LANE_ARCHIVE_H_
