// Conda's Abseil is not instrumented, and ThreadSanitizer cannot see its Mutex. The linker's --wrap
// sends Stride's calls through here, where each hand-over is announced.
// clang-format off
// NOLINTBEGIN
#include <cstdint>

#define STRIDE_SYMBOL_LOCK "_ZN4absl12lts_202605265Mutex4lockEv"
#define STRIDE_SYMBOL_UNLOCK "_ZN4absl12lts_202605265Mutex6unlockEv"
#define STRIDE_SYMBOL_AWAIT "_ZN4absl12lts_202605265Mutex11AwaitCommonERKNS0_9ConditionENS0_24synchronization_internal13KernelTimeoutE"
#define STRIDE_SYMBOL_LOCK_WHEN "_ZN4absl12lts_202605265Mutex14LockWhenCommonERKNS0_9ConditionENS0_24synchronization_internal13KernelTimeoutEb"
#define STRIDE_SYMBOL_WAIT "_ZN4absl12lts_202605267CondVar10WaitCommonEPNS0_5MutexENS0_24synchronization_internal13KernelTimeoutE"

extern "C" void __tsan_acquire(void*);
extern "C" void __tsan_release(void*);
extern "C" void AnnotateIgnoreReadsBegin(const char*, int);
extern "C" void AnnotateIgnoreReadsEnd(const char*, int);

// Conditions are read inside these calls, under a lock that has not been announced yet.
#define WRAP(name, releases, acquires, mutex, parameters, arguments) \
  bool Real##name parameters asm("__real_" STRIDE_SYMBOL_##name);    \
  bool Wrap##name parameters asm("__wrap_" STRIDE_SYMBOL_##name);    \
  bool Wrap##name parameters {                                       \
    if (releases) __tsan_release(mutex);                             \
    AnnotateIgnoreReadsBegin(__FILE__, __LINE__);                    \
    const bool result = Real##name arguments;                        \
    AnnotateIgnoreReadsEnd(__FILE__, __LINE__);                      \
    if (acquires) __tsan_acquire(mutex);                             \
    return result;                                                   \
  }

WRAP(LOCK, false, true, m, (void* m), (m))
WRAP(UNLOCK, true, false, m, (void* m), (m))
WRAP(AWAIT, true, true, m, (void* m, void* condition, uint64_t timeout), (m, condition, timeout))
WRAP(LOCK_WHEN, false, true, m, (void* m, void* condition, uint64_t timeout, bool write), (m, condition, timeout, write))
WRAP(WAIT, true, true, m, (void* variable, void* m, uint64_t timeout), (variable, m, timeout))
// Abseil's header calls this under ThreadSanitizer, and its plain library has nothing to do there.
void MutexDtor(void*) asm("_ZN4absl12lts_202605265Mutex4DtorEv");
void MutexDtor(void*) {}
// NOLINTEND
