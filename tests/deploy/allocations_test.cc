#include "tests/deploy/rig.h"

namespace {
thread_local int64_t allocations = 0;
}

// NOLINTBEGIN
#ifndef STRIDE_SANITIZED
[[gnu::noinline]] void* operator new(size_t size) {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* pointer) noexcept { std::free(pointer); }
[[gnu::noinline]] void operator delete(void* pointer, size_t) noexcept { std::free(pointer); }
#endif
// NOLINTEND

namespace stride {

int64_t Allocations() { return allocations; }

#ifndef STRIDE_SANITIZED
TEST(AllocationsTest, AreCounted) {
  const int64_t before = Allocations();
  const std::vector<int> numbers(100);
  EXPECT_EQ(Allocations(), before + 1);
}
#endif

}  // namespace stride
