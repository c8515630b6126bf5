// The input is tried as a text, and as pieces of the language.
#include "tests/fuzz/expressions.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (!stride::TryExpression(bytes).has_value() ||
      !stride::TryExpression(stride::TextOfPieces(bytes)).has_value())
    std::abort();
  return 0;
}
