#include "cuda/pool.h"

#include <algorithm>

namespace syrinx::cuda {

Block Pool::take(size_t bytes, size_t slack) {
  std::unique_lock lock(mutex_);
  void* block = nullptr;
  if (const auto fit = idle_.lower_bound(bytes); fit != idle_.end() && fit->first <= slack * bytes) {
    std::tie(bytes, block) = *fit;
    idle_.erase(fit);
  } else {
    // Sizes that nobody asks for any more must not pile up.
    const size_t allowed = std::min(limit_, 2 * std::max(mostUsed_, used_ + bytes));
    if (bytes > allowed) return nullptr;
    lock.unlock();
    shrinkTo(allowed - bytes);
    if (!(block = allocate(bytes))) shrinkTo(0), block = allocate(bytes);
    if (!block) return nullptr;
    lock.lock();
  }
  mostUsed_ = std::max(mostUsed_, used_ += bytes);
  lock.unlock();
  return {block, [pool = shared_from_this(), bytes](void* returned) {
            const std::lock_guard lock(pool->mutex_);
            pool->used_ -= bytes;
            pool->idle_.emplace(bytes, returned);
          }};
}

void* Pool::allocate(size_t bytes) {
  std::unique_lock lock(mutex_);
  if (held_ + bytes > limit_) return nullptr;
  held_ += bytes;
  lock.unlock();
  const auto retract = [&] { lock.lock(), held_ -= bytes; };
  try {
    if (void* const block = gpu_->allocate(bytes)) return block;
  } catch (...) {
    retract();
    throw;
  }
  retract();
  return nullptr;
}

void Pool::shrinkTo(size_t bytes) {
  for (std::unique_lock lock(mutex_); held_ > bytes && !idle_.empty();) {
    const auto largest = idle_.extract(std::prev(idle_.end()));
    lock.unlock();
    gpu_->free(largest.mapped());
    lock.lock();
    held_ -= largest.key();
  }
}

void Pool::trim() {
  shrinkTo(0);
  const std::lock_guard lock(mutex_);
  mostUsed_ = used_;
}

size_t Pool::heldBytes() const {
  const std::lock_guard lock(mutex_);
  return held_;
}

}  // namespace syrinx::cuda
