#include "core/thread_pool.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <latch>

#include "core/cancellation.h"

namespace syrinx {
namespace {

// The counts are plain numbers, so that a thread sanitiser also checks that the loop's end publishes them.
bool visitsEachOnce(ThreadPool& pool, int count) {
  std::vector<int> visits(count);
  pool.parallelFor(count, [&](int index) { ++visits.at(index); });
  return std::ranges::count(visits, 1) == count;
}

TEST_CASE("a loop visits every index once") {
  for (const int threads : {1, 2, 5}) {
    ThreadPool pool(threads);
    for (const int count : {0, 1, 2, 3, 4, 5, 6, 63, 10'007}) CHECK(visitsEachOnce(pool, count));
  }
}

TEST_CASE("sleeping threads wake to help with a loop") {
  ThreadPool pool(3);
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  std::latch together(3);
  std::vector<std::thread::id> threads(3);
  pool.parallelFor(3, [&](int index) {
    threads[index] = std::this_thread::get_id();
    together.arrive_and_wait();
  });
  CHECK(std::ranges::count(threads, threads[0]) == 1);
}

TEST_CASE("a loop's failure reaches its caller once no call is under way, and the pool goes on") {
  ThreadPool pool(4);
  for (int faulty = 0; faulty < 100; ++faulty) {
    std::atomic<int> underWay = 0;
    const auto body = [&](int index) {
      if (index == faulty) throw std::range_error("faulty");
      ++underWay;
      std::this_thread::yield();
      --underWay;
    };
    CHECK_THROWS_AS(pool.parallelFor(100, body), std::range_error);
    CHECK(underWay == 0);
  }
  CHECK(visitsEachOnce(pool, 100));
}

TEST_CASE("cancellation stops a loop on all threads, and ends with its scope") {
  constexpr int kThreads = 3;
  ThreadPool pool(kThreads);
  std::atomic<bool> cancelled = false;
  std::atomic<int> calls = 0;
  {
    const CancellationScope scope(&cancelled);
    CHECK_THROWS_AS(pool.parallelFor(1000, [&](int) { cancelled = true, ++calls; }), Cancelled);
    CHECK(calls <= kThreads + 1);
    const CancellationScope shielded(nullptr);
    CHECK(visitsEachOnce(pool, 10));
  }
  CHECK(visitsEachOnce(pool, 10));
}

TEST_CASE("loops run side by side and nested, from posted work and from outside") {
  std::atomic<int> right = 0;
  {
    ThreadPool pool(3);
    const auto work = [&] {
      for (int count = 0; count < 50; ++count) pool.parallelFor(4, [&](int) { right += visitsEachOnce(pool, count); });
    };
    std::vector<std::jthread> outsiders;
    for (int index = 0; index < 5; ++index) {
      pool.post(work);
      outsiders.emplace_back(work);
    }
  }
  CHECK(right == 10 * 50 * 4);
}

TEST_CASE("a pool finishes what was posted just before it is destroyed") {
  constexpr int kRounds = 2000;
  int done = 0;
  for (int round = 0; round < kRounds; ++round) {
    ThreadPool pool(1);
    pool.parallelFor(round % 50, [](int) {});
    pool.post([&] { ++done; });
  }
  CHECK(done == kRounds);
}

TEST_CASE("a pool needs a thread") { CHECK_THROWS_AS(ThreadPool(0), std::invalid_argument); }

}  // namespace
}  // namespace syrinx
