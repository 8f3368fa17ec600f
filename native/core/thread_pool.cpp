#include "core/thread_pool.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <span>

#include "core/cancellation.h"
#include "core/require.h"

namespace syrinx {
namespace {

// Waking a thread costs more than most gaps between two ops, so an idle one looks out for this long before it sleeps.
constexpr std::chrono::microseconds kVigil{400};

// Polls without entering the kernel at first, then lets other threads have the core.
class Backoff {
 public:
  // True when it gave way.
  bool pause() {
    if (++polls_ % 64 == 0) {
      std::this_thread::yield();
      return true;
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
    return false;
  }

 private:
  unsigned polls_ = 0;
};

thread_local int workerIndex = 0;

struct alignas(64) Cursor {
  std::atomic<int> next = 0;
};

}  // namespace

// The indices are dealt out in runs. Each thread goes through its own run in order, then helps with the others, so that
// from one op to the next a core tends to get the rows that are in its cache, and can fetch ahead.
struct ThreadPool::Loop {
  const std::function<void(int)>& body;
  const int count;
  const std::span<Cursor> cursors;
  const std::atomic<bool>* cancelled = CancellationScope::flag();
  std::atomic<bool> failed = false;
  std::exception_ptr failure = nullptr;

  // True if there was anything left to do.
  bool run() noexcept {
    const int runs = static_cast<int>(cursors.size());
    const auto start = [&](int run) { return static_cast<int>(int64_t{count} * run / runs); };
    bool worked = false;
    try {
      for (int turn = 0; turn < runs; ++turn) {
        const int run = (workerIndex + turn) % runs, first = start(run), size = start(run + 1) - first;
        std::atomic<int>& next = cursors[run].next;
        for (int at; !failed && next < size && (at = next++) < size; worked = true) {
          CancellationScope::check(cancelled);
          body(first + at);
        }
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
    return worked;
  }
};

// Where a loop is on offer. Its owner waits for the visitors to leave before the loop goes out of scope.
struct alignas(64) ThreadPool::Slot {
  std::atomic<bool> taken = false;
  std::atomic<Loop*> loop = nullptr;
  std::atomic<int> visitors = 0;
  std::unique_ptr<Cursor[]> cursors;
};

ThreadPool::ThreadPool(int threads) : slotCount_(threads) {
  require(threads > 0, "a pool needs at least one thread");
  slots_ = std::make_unique<Slot[]>(threads);
  for (int index = 0; index < threads; ++index) slots_[index].cursors = std::make_unique<Cursor[]>(threads);
  try {
    for (int index = 0; index < threads; ++index) threads_.emplace_back([this, index] { serve(index); });
  } catch (...) {
    stop();
    throw;
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  stopping_ = true;
  announce();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::post(std::function<void()> work) {
  {
    const std::lock_guard lock(mutex_);
    posted_.push_back(std::move(work));
    ++postedCount_;
  }
  announce();
}

void ThreadPool::runLoop(int count, const std::function<void(int)>& body) {
  Slot* slot = nullptr;
  for (int turn = 0; count > 1 && !slot && turn < slotCount_; ++turn) {
    Slot& candidate = slots_[(workerIndex + turn) % slotCount_];
    if (!candidate.taken.exchange(true)) slot = &candidate;
  }
  Cursor alone;
  Loop loop{body, count, slot ? std::span(slot->cursors.get(), std::min(count, slotCount_)) : std::span(&alone, 1)};
  if (slot) {
    for (Cursor& cursor : loop.cursors) cursor.next.store(0, std::memory_order_relaxed);
    slot->loop = &loop;
    announce();
  }
  loop.run();
  if (slot) {
    slot->loop = nullptr;
    for (Backoff backoff; slot->visitors > 0;) backoff.pause();
    slot->taken = false;
  }
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void ThreadPool::serve(int index) {
  workerIndex = index;
#if defined(__x86_64__)
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);  // Denormals are slow on some processors: flush them.
#endif
  pthread_setname_np(pthread_self(), "syrinx-engine");
  for (;;) {
    const unsigned seen = news_;
    const bool stopping = stopping_;  // Read first, so that all work posted before the stop is found.
    if (runPosted() || help()) continue;
    if (stopping) return;
    awaitNews(seen);
  }
}

bool ThreadPool::runPosted() {
  if (postedCount_ == 0) return false;
  std::unique_lock lock(mutex_);
  if (posted_.empty()) return false;
  const std::function<void()> work = std::move(posted_.front());
  posted_.pop_front();
  --postedCount_;
  lock.unlock();
  work();
  return true;
}

bool ThreadPool::help() {
  for (int index = 0; index < slotCount_; ++index) {
    Slot& slot = slots_[index];
    if (!slot.loop) continue;
    ++slot.visitors;
    Loop* loop = slot.loop;
    const bool helped = loop && loop->run();
    --slot.visitors;
    if (helped) return true;
  }
  return false;
}

void ThreadPool::awaitNews(unsigned seen) {
  const auto bedtime = std::chrono::steady_clock::now() + kVigil;
  for (Backoff backoff; news_ == seen;) {
    if (!backoff.pause() || std::chrono::steady_clock::now() < bedtime) continue;
    std::unique_lock lock(mutex_);
    ++sleepers_;
    woken_.wait(lock, [&] { return news_ != seen; });
    --sleepers_;
  }
}

void ThreadPool::announce() {
  ++news_;
  if (sleepers_ == 0) return;
  { const std::lock_guard lock(mutex_); }  // A sleeper that has missed the news is waiting once this is ours.
  woken_.notify_all();
}

}  // namespace syrinx
