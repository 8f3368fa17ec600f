#include "scheduler/scheduler.h"

#include <algorithm>
#include <deque>
#include <thread>

#include "core/cancellation.h"
#include "tests/support/random.h"

namespace syrinx {
namespace {

using namespace std::chrono_literals;

void await(const std::function<bool()>& condition) {
  const Clock::time_point deadline = Clock::now() + 60s;
  while (!condition() && Clock::now() < deadline) std::this_thread::sleep_for(100us);
  REQUIRE(condition());
}

// What a job should do, and what became of it.
struct Script {
  int steps = 1;
  int secondsPerStep = 0;
  std::optional<BatchPlace> place = std::nullopt;
  std::function<void()> work = [] {};

  std::atomic<int> stepsBegun = 0, secondsHeard = 0, ends = 0, largestBatch = 0;
  std::atomic<bool> heardAfterEnd = false;
  std::string outcome = "";

  const std::string& awaitOutcome() {
    await([&] { return ends > 0; });
    return outcome;
  }
};

const std::string kSucceeded = "succeeded", kCancelled = Cancelled().what();

class ScriptedTask : public Task {
 public:
  explicit ScriptedTask(Script& script) : script_(script) {}

  void step(std::span<Task* const> batch) override {
    for (Task* task : batch) {
      Script& script = static_cast<ScriptedTask*>(task)->script_;
      script.largestBatch = std::max<int>(script.largestBatch, batch.size());
      ++script.stepsBegun;
    }
    script_.work();
  }
  bool finished() const override { return script_.stepsBegun == script_.steps; }
  std::optional<BatchPlace> batchPlace() const override { return script_.place; }
  std::vector<float> takeAudio() override { return std::vector<float>(script_.secondsPerStep * kSynthesisRate); }

 private:
  Script& script_;
};

JobRequest requestFor(Script& script, Urgency urgency = Urgency::kShort) {
  const auto onAudio = [&script](const std::vector<float>& audio) {
    if (script.ends > 0) script.heardAfterEnd = true;
    script.secondsHeard += audio.size() / kSynthesisRate;
  };
  const auto onEnd = [&script](const Task&, std::exception_ptr failure) {
    try {
      if (failure) std::rethrow_exception(failure);
      script.outcome = kSucceeded;
    } catch (const std::exception& error) {
      script.outcome = error.what();
    }
    ++script.ends;
  };
  return {.task = std::make_unique<ScriptedTask>(script), .urgency = urgency, .onAudio = onAudio, .onEnd = onEnd};
}

void workUntilCancelled() {
  for (;; std::this_thread::sleep_for(100us)) CancellationScope::check();
}

TEST_CASE("a job takes its steps and delivers its audio, and calls about it are ignored once it has ended") {
  Script script{.steps = 3, .secondsPerStep = 1};
  {
    ThreadPool pool(2);
    Scheduler scheduler(pool);
    const JobId id = scheduler.submit(requestFor(script));
    CHECK(script.awaitOutcome() == kSucceeded);
    scheduler.cancel(id);
    scheduler.acknowledge(id, 1s);
  }
  CHECK(script.stepsBegun == 3);
  CHECK(script.secondsHeard == 3);
  CHECK(script.ends == 1);
}

TEST_CASE("a queued job is cancelled without a step, and a running one within its step") {
  Script running{.work = workUntilCancelled}, queued, next;
  ThreadPool pool(1);
  Scheduler scheduler(pool);
  const JobId runningId = scheduler.submit(requestFor(running)), queuedId = scheduler.submit(requestFor(queued));
  scheduler.submit(requestFor(next));
  await([&] { return running.stepsBegun == 1; });

  scheduler.cancel(queuedId);
  CHECK(queued.awaitOutcome() == kCancelled);
  CHECK(running.ends == 0);
  scheduler.cancel(runningId);
  CHECK(running.awaitOutcome() == kCancelled);
  CHECK(next.awaitOutcome() == kSucceeded);
  CHECK(queued.stepsBegun == 0);
}

TEST_CASE("cancelling one job of a shared step spares the other") {
  std::atomic<bool> released = false;
  const auto hold = [&] {
    while (!released) std::this_thread::sleep_for(100us);
    CancellationScope::check();
  };
  Script blocker{.work = workUntilCancelled};
  Script leaving{.place = BatchPlace{0, 0.5}, .work = hold}, staying{.place = leaving.place, .work = hold};
  ThreadPool pool(1);
  Scheduler scheduler(pool);
  const JobId blockerId = scheduler.submit(requestFor(blocker)), leavingId = scheduler.submit(requestFor(leaving));
  scheduler.submit(requestFor(staying));
  scheduler.cancel(blockerId);
  await([&] { return leaving.stepsBegun == 1; });
  scheduler.cancel(leavingId);
  released = true;
  CHECK(leaving.awaitOutcome() == kCancelled);
  CHECK(staying.awaitOutcome() == kSucceeded);
  CHECK(staying.largestBatch == 2);
}

TEST_CASE("one job's failure is its own") {
  Script faulty{.steps = 5, .work = [] { throw std::range_error("faulty"); }}, sound{.steps = 50};
  ThreadPool pool(2);
  Scheduler scheduler(pool);
  scheduler.submit(requestFor(faulty));
  scheduler.submit(requestFor(sound));
  CHECK(faulty.awaitOutcome() == "faulty");
  CHECK(faulty.stepsBegun == 1);
  CHECK(sound.awaitOutcome() == kSucceeded);
}

TEST_CASE("a batch that runs out of memory is split, and only a job that does so alone fails") {
  ThreadPool pool(1);
  Scheduler scheduler(pool);
  std::atomic<bool> queued = false;
  Script gate{.work = [&] { queued.wait(false); }};
  scheduler.submit(requestFor(gate));

  struct Hungry final : Task {
    explicit Hungry(int need) : need(need) {}
    bool finished() const override { return done; }
    std::optional<BatchPlace> batchPlace() const override { return BatchPlace{0, 0.125}; }
    void step(std::span<Task* const> batch) override {
      int total = 0;
      for (const Hungry* member : membersOf<Hungry>(batch)) total += member->need;
      if (total > 3) throw OutOfMemory("full");
      for (Hungry* member : membersOf<Hungry>(batch)) member->done = true;
    }

    const int need;
    bool done = false;
  };
  Script scripts[8];
  for (Script& script : scripts) {
    JobRequest request = requestFor(script);
    request.task = std::make_unique<Hungry>(&script == &scripts[5] ? 4 : 1);
    scheduler.submit(std::move(request));
  }
  queued = true;
  queued.notify_all();
  for (Script& script : scripts) CHECK(script.awaitOutcome() == (&script == &scripts[5] ? "full" : kSucceeded));
}

TEST_CASE("a job waits for its reader, and leaves the threads to others meanwhile") {
  Script speaker{.steps = 2, .secondsPerStep = 20}, other{.steps = 20};
  ThreadPool pool(1);
  Scheduler scheduler(pool);
  const JobId id = scheduler.submit(requestFor(speaker));
  scheduler.submit(requestFor(other, Urgency::kBulk));
  CHECK(other.awaitOutcome() == kSucceeded);
  CHECK(speaker.secondsHeard == 20);
  scheduler.acknowledge(id, 20s);
  CHECK(speaker.awaitOutcome() == kSucceeded);
  CHECK(speaker.secondsHeard == 40);
}

TEST_CASE("destruction ends running, queued and paused jobs") {
  Script paused{.steps = 2, .secondsPerStep = 20}, running{.work = workUntilCancelled};
  Script queued{.work = workUntilCancelled};
  ThreadPool pool(1);
  {
    Scheduler scheduler(pool);
    for (Script* script : {&paused, &running, &queued}) scheduler.submit(requestFor(*script));
    await([&] { return running.stepsBegun == 1; });
  }
  for (const Script* script : {&paused, &running, &queued}) {
    CHECK(script->ends == 1);
    CHECK(script->outcome == kCancelled);
  }
}

TEST_CASE("every job ends exactly once, after its last audio, in any mix of calls") {
  forSeeds(40, [](Random& random) {
    std::deque<Script> scripts(60);
    ThreadPool pool(random.between(1, 4));
    {
      Scheduler scheduler(pool);
      std::vector<JobId> ids;
      const auto anyJob = [&] { return ids[random.between(0, ids.size() - 1)]; };
      for (Script& script : scripts) {
        script.steps = random.between(1, 6);
        script.secondsPerStep = random.oneOf({0, 0, 4});
        if (random.coin()) script.place = BatchPlace{random.between(0, 1), 0.3};
        script.work = [&pool, fails = random.between(0, 9) == 0] {
          pool.parallelFor(4, [](int) { std::this_thread::yield(); });
          if (fails) throw std::range_error("faulty");
        };
        ids.push_back(scheduler.submit(requestFor(script, static_cast<Urgency>(random.between(0, 2)))));
        if (random.coin()) scheduler.cancel(anyJob());
        if (random.coin()) scheduler.acknowledge(anyJob(), 4s);
        if (random.coin()) std::this_thread::sleep_for(50us);
      }
    }
    for (const Script& script : scripts) {
      CHECK(script.ends == 1);
      CHECK_FALSE(script.heardAfterEnd);
      if (script.outcome == kSucceeded) CHECK(script.secondsHeard == script.steps * script.secondsPerStep);
    }
  });
}

}  // namespace
}  // namespace syrinx
