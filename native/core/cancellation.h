#pragma once

#include <atomic>
#include <stdexcept>
#include <utility>

namespace syrinx {

struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("the work was cancelled") {}
};

// While it lives, ops called from this thread stop once the flag is set.
class CancellationScope {
 public:
  explicit CancellationScope(const std::atomic<bool>* flag) : outer_(std::exchange(current_, flag)) {}
  ~CancellationScope() { current_ = outer_; }
  CancellationScope(const CancellationScope&) = delete;
  CancellationScope& operator=(const CancellationScope&) = delete;

  // May be null.
  static const std::atomic<bool>* flag() { return current_; }

  static void check(const std::atomic<bool>* flag = current_) {
    if (flag && flag->load(std::memory_order_relaxed)) throw Cancelled();
  }

 private:
  static inline thread_local const std::atomic<bool>* current_ = nullptr;
  const std::atomic<bool>* outer_;
};

}  // namespace syrinx
