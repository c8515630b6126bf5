// Helpers for flat arrays of numbers, in protobuf fields or elsewhere.
#ifndef STRIDE_COMMON_BASE_NUMBERS_H_
#define STRIDE_COMMON_BASE_NUMBERS_H_

#include <algorithm>
#include <cmath>
#include <span>

#include "google/protobuf/repeated_field.h"

namespace stride {

template <typename T>
std::span<const T> View(const google::protobuf::RepeatedField<T>& field) {
  return {field.data(), static_cast<size_t>(field.size())};
}

// Resizes the field, with zeros for new entries. Allocates only when it has never been this long.
template <typename T>
std::span<T> Sized(google::protobuf::RepeatedField<T>* field, size_t size) {
  // RepeatedField's own method has another name before protobuf 7.
  if (const int more = static_cast<int>(size) - field->size(); more > 0) {
    field->Reserve(static_cast<int>(size));
    std::fill_n(field->AddNAlreadyReserved(more), more, T{});
  } else {
    field->Truncate(static_cast<int>(size));
  }
  return {field->mutable_data(), size};
}

template <typename T, typename Values>
void Assign(google::protobuf::RepeatedField<T>* field, const Values& values) {
  field->Assign(std::begin(values), std::end(values));
}

// Row `index` of a row-major matrix.
template <typename T>
std::span<T> Row(std::span<T> matrix, size_t index, size_t width) {
  return matrix.subspan(index * width, width);
}

// Whether every value is a number within ±limit.
template <typename Values>
bool AllWithin(const Values& values, float limit) {
  int outside = 0;  // No early exit, so that the loop is vectorised.
  for (const auto value : values) outside |= !(std::abs(value) <= limit);
  return outside == 0;
}

// Far beyond any meaningful value, yet small enough that products of a few stay finite.
inline constexpr float kLargestValue = 1e6F;

template <typename Values>
bool AllSane(const Values& values) {
  return AllWithin(values, kLargestValue);
}

}  // namespace stride

#endif  // STRIDE_COMMON_BASE_NUMBERS_H_
