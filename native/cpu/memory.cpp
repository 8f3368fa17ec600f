#include "cpu/memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <mutex>
#include <new>
#include <vector>

namespace syrinx::cpu {
namespace {

constexpr size_t kAlignment = 64;
constexpr size_t kHugePage = 2 << 20;
constexpr size_t kSmallestPooled = 32 << 10;
constexpr size_t kMostIdleBytes = 112 << 20;  // What one layer of Whisper's largest encoder uses.
constexpr size_t kSlabBytes = 32 << 20;

void* aligned(void* start) { return static_cast<std::byte*>(start) + -reinterpret_cast<uintptr_t>(start) % kAlignment; }

// Straight from the system, so that it goes straight back, whatever the state of malloc's arenas.
class Pages {
 public:
  explicit Pages(size_t bytes) : bytes_(bytes), mapped_(bytes + kHugePage) {
    base_ = mmap(nullptr, mapped_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base_ == MAP_FAILED) throw std::bad_alloc();
    start_ = base_;
    size_t space = mapped_;
    madvise(std::align(kHugePage, bytes, start_, space), bytes, MADV_HUGEPAGE);
  }
  ~Pages() { munmap(base_, mapped_); }
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;

  std::byte* start() const { return static_cast<std::byte*>(start_); }
  size_t size() const { return bytes_; }

 private:
  size_t bytes_;
  size_t mapped_;
  void* base_;
  void* start_;
};

// A power of two, or between the large ones a quarter of the way, so that a freed block suits later requests.
size_t blockSizeFor(size_t bytes) {
  const size_t power = std::bit_ceil(bytes), step = std::min(power, std::max(power / 8, kHugePage));
  return (bytes + step - 1) / step * step;
}

// Blocks of those sizes. Small ones share a huge page: a tile's rows lie far apart, and with small pages
// each would cost a walk of the page tables.
class Pool {
 public:
  struct Block {
    std::shared_ptr<void> memory;
    size_t size;
  };

  Block take(size_t size) {
    std::unique_lock lock(mutex_);
    // The newest first: it may still be in a cache.
    const auto found = std::ranges::find(idle_.rbegin(), idle_.rend(), size, &Block::size);
    if (found != idle_.rend()) {
      Block block = std::move(*found);
      idle_.erase(std::next(found).base());
      idleBytes_ -= size;
      return block;
    }
    lock.unlock();
    const auto pages = std::make_shared<Pages>(std::max(size, kHugePage));
    for (size_t at = size; at < pages->size(); at += size) giveBack({{pages, pages->start() + at}, size});
    return {{pages, pages->start()}, size};
  }

  void giveBack(Block block) {
    const std::lock_guard lock(mutex_);
    idleBytes_ += block.size;
    idle_.push_back(std::move(block));
    // The largest go first, since a small one frees nothing until its neighbours have gone too.
    while (idleBytes_ > kMostIdleBytes) {
      const auto largest = std::ranges::max_element(idle_, {}, &Block::size);
      idleBytes_ -= largest->size;
      idle_.erase(largest);
    }
  }

 private:
  std::mutex mutex_;
  std::vector<Block> idle_;
  size_t idleBytes_ = 0;
};

}  // namespace

std::shared_ptr<void> allocateWorking(size_t bytes) {
  if (bytes < kSmallestPooled) {
    // Aligned by hand, because the allocator's aligned path bypasses its per-thread cache.
    const std::shared_ptr<std::byte[]> block = std::make_shared_for_overwrite<std::byte[]>(bytes + kAlignment);
    return {block, aligned(block.get())};
  }
  static Pool& pool = *new Pool;  // Never destroyed: threads may still be at work while the process exits.
  Pool::Block block = pool.take(blockSizeFor(bytes));
  return {block.memory.get(), [block](void*) mutable { pool.giveBack(std::move(block)); }};
}

std::shared_ptr<void> allocateLasting(size_t bytes) {
  // One slab for each thread, and so for each model being loaded: a slab is freed with the last weight in it.
  thread_local std::weak_ptr<Pages> current;
  thread_local size_t used = 0;
  std::shared_ptr<Pages> slab = current.lock();
  if (!slab || used + bytes > slab->size()) {
    current = slab = std::make_shared<Pages>(std::max(bytes, kSlabBytes));
    used = 0;
  }
  std::byte* const start = slab->start() + used;
  used += (bytes + kAlignment - 1) / kAlignment * kAlignment;
  return {slab, start};
}

float* threadScratch(size_t floats) {
  thread_local std::vector<std::byte> buffer;
  const size_t bytes = floats * sizeof(float) + kAlignment;
  if (buffer.size() < bytes) buffer = std::vector<std::byte>(bytes);
  return static_cast<float*>(aligned(buffer.data()));
}

}  // namespace syrinx::cpu
