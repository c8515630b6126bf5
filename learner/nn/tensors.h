// Between plain arrays and tensors.
#ifndef STRIDE_LEARNER_NN_TENSORS_H_
#define STRIDE_LEARNER_NN_TENSORS_H_

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>

#include <algorithm>
#include <span>

#include "common/base/numbers.h"

namespace stride {

// Of a contiguous tensor on the CPU.
inline std::span<float> SpanOf(const at::Tensor& tensor) {
  return {tensor.data_ptr<float>(), static_cast<size_t>(tensor.numel())};
}

// A tensor over `values`, only to be read.
template <typename T>
at::Tensor Borrow(std::span<const T> values) {
  return at::from_blob(const_cast<T*>(values.data()), {std::ssize(values)},
                       c10::CppTypeToScalarType<T>::value);
}

template <typename Values>
at::Tensor TensorOf(const Values& values) {
  at::Tensor tensor = at::empty({static_cast<int64_t>(std::size(values))});
  std::ranges::copy(values, SpanOf(tensor).begin());
  return tensor;
}

inline void Store(const at::Tensor& tensor, google::protobuf::RepeatedField<float>* field) {
  Assign(field, SpanOf(tensor.cpu().contiguous()));
}

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_TENSORS_H_
