// What the parts of the Python module share.
#ifndef STRIDE_SERVICES_PYTHON_BINDING_H_
#define STRIDE_SERVICES_PYTHON_BINDING_H_

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <stdexcept>
#include <vector>

#include "absl/status/statusor.h"

namespace stride {

namespace nb = nanobind;

// Any array in memory, which is converted only if it is not of this type and in C's order.
template <typename Number, int Dimensions>
using InArray = nb::ndarray<const Number, nb::ndim<Dimensions>, nb::c_contig, nb::device::cpu>;
template <typename Number>
using OutArray = nb::ndarray<nb::numpy, Number>;

// A new array that is not filled in. The interpreter's lock must be held.
template <typename Number>
OutArray<Number> NewArray(std::initializer_list<size_t> shape) {
  size_t size = 1;
  for (const size_t extent : shape) size *= extent;
  auto values = std::make_unique_for_overwrite<Number[]>(size);
  const nb::capsule owner(values.get(),
                          [](void* memory) noexcept { delete[] static_cast<Number*>(memory); });
  return {values.release(), shape, owner};
}

// As a ValueError.
inline void RaiseIfError(const absl::Status& status) {
  if (!status.ok()) throw std::invalid_argument(std::string(status.message()));
}
template <typename Value>
Value ValueOrRaise(absl::StatusOr<Value> result) {
  RaiseIfError(result.status());
  return *std::move(result);
}

void BindEnvironment(nb::module_& module);
void BindPolicy(nb::module_& module);

}  // namespace stride

#endif  // STRIDE_SERVICES_PYTHON_BINDING_H_
