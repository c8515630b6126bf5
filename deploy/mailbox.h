#ifndef STRIDE_DEPLOY_MAILBOX_H_
#define STRIDE_DEPLOY_MAILBOX_H_

#include <array>
#include <atomic>

namespace stride {

// Passes the latest value from one thread to another. Neither ever waits: of three slots, each
// side owns one and they trade through the third. A value is overwritten on the writer's thread.
template <typename T>
class Mailbox {
 public:
  // The writer fills this, then publishes it. It holds an older value.
  T& draft() { return slots_[writing_]; }
  void Publish() {
    writing_ = middle_.exchange(writing_ | kFresh, std::memory_order_acq_rel) & ~kFresh;
  }

  // For the reader: whether there is a newer value.
  bool fresh() const { return (middle_.load(std::memory_order_relaxed) & kFresh) != 0; }
  // Moves on to it, if there is.
  bool Fetch() {
    if (!fresh()) return false;
    reading_ = middle_.exchange(reading_, std::memory_order_acq_rel) & ~kFresh;
    return true;
  }
  const T& latest() const { return slots_[reading_]; }
  T& latest() { return slots_[reading_]; }

 private:
  static constexpr int kFresh = 4;

  std::array<T, 3> slots_{};
  int writing_ = 0, reading_ = 1;
  std::atomic<int> middle_ = 2;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_MAILBOX_H_
