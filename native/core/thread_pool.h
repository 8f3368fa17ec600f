#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace syrinx {

// The threads that own the cores. Each runs a posted piece of work if there is one, and otherwise helps with the
// parallel loops of the others. So one job spreads over all cores, and many jobs run side by side without barriers.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);
  // Finishes what was posted.
  ~ThreadPool();

  int size() const { return static_cast<int>(threads_.size()); }

  // `work` must not throw.
  void post(std::function<void()> work);

  // Calls body(0) … body(count − 1) here and on idle threads, and rethrows the first failure. Honours the caller's
  // CancellationScope between calls.
  template <typename Body>
  void parallelFor(int count, const Body& body) {
    runLoop(count, std::cref(body));
  }

 private:
  struct Loop;
  struct Slot;

  void runLoop(int count, const std::function<void(int)>& body);
  void serve(int index);
  bool runPosted();
  bool help();
  void awaitNews(unsigned seen);
  void announce();
  void stop();

  std::unique_ptr<Slot[]> slots_;
  const int slotCount_;
  std::atomic<unsigned> news_ = 0;  // Rises with each post and each loop.
  std::atomic<int> sleepers_ = 0;
  std::atomic<int> postedCount_ = 0;
  std::atomic<bool> stopping_ = false;
  std::mutex mutex_;
  std::condition_variable woken_;
  std::deque<std::function<void()>> posted_;
  std::vector<std::thread> threads_;
};

}  // namespace syrinx
