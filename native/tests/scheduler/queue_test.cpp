#include "scheduler/queue.h"

#include <doctest/doctest.h>

namespace syrinx {
namespace {

using namespace std::chrono_literals;
using Ids = std::vector<JobId>;

struct IdleTask : Task {
  explicit IdleTask(std::optional<BatchPlace> place) : place(place) {}

  void step(std::span<Task* const>) override {}
  bool finished() const override { return false; }
  std::optional<BatchPlace> batchPlace() const override { return place; }

  std::optional<BatchPlace> place;
};

struct IdleModel : Model {
  int largestSize() const override { return 0; }
  double cost(double) const override { return 0; }
};

// A queue with a clock that only its steps advance.
struct Simulation {
  explicit Simulation(int threads = 1, bool broad = false) : queue(threads, broad) {}

  JobId add(Urgency urgency, const std::string& owner = "", Seconds buffered = {}) {
    return queue.add(
        {.task = std::make_unique<IdleTask>(std::nullopt), .owner = owner, .urgency = urgency, .buffered = buffered});
  }

  JobId addBatchable(BatchPlace place, std::shared_ptr<const Model> model = nullptr,
                     Urgency urgency = Urgency::kShort) {
    return queue.add({.task = std::make_unique<IdleTask>(place), .model = model, .urgency = urgency});
  }

  // A stream whose reader has taken all its audio so far.
  JobId addStream(Seconds buffered) {
    const JobId id = add(Urgency::kLive);
    queue.find(id)->addAudio(buffered, now);
    queue.find(id)->unread = {};
    return id;
  }

  Ids start() { return queue.start(now).value_or(JobQueue::Batch{}).jobs; }

  Ids step(std::chrono::milliseconds length = 1ms) {
    const std::optional<JobQueue::Batch> batch = queue.start(now);
    if (!batch) return {};
    now += length;
    queue.finish(*batch, length);
    return batch->jobs;
  }

  // The order of service, if each job needs one step.
  Ids drain() {
    Ids order;
    for (Ids ids; !(ids = step()).empty();) {
      for (const JobId id : ids) order.push_back(id), queue.remove(id);
    }
    return order;
  }

  // The steps that each owner gets, of so many.
  std::map<std::string, int> shares(int steps) {
    std::map<std::string, int> counts;
    while (steps-- > 0) ++counts[queue.find(step().at(0))->request.owner];
    return counts;
  }

  JobQueue queue;
  Clock::time_point now = Clock::now();
};

TEST_CASE("first audio comes before a stream running dry, then short requests, then bulk") {
  Simulation run;
  const JobId bulk = run.add(Urgency::kBulk), brief = run.add(Urgency::kShort);
  const JobId dry = run.addStream(1s), first = run.add(Urgency::kLive);
  CHECK(run.drain() == Ids{first, dry, brief, bulk});
}

TEST_CASE("streams go by need, and other jobs by age") {
  Simulation run;
  const JobId older = run.add(Urgency::kShort), newer = run.add(Urgency::kShort);
  const JobId calm = run.addStream(2s), needy = run.addStream(1s);
  CHECK(run.drain() == Ids{needy, calm, older, newer});
}

TEST_CASE("a stream with plenty to play waits behind short requests until it runs low") {
  Simulation run;
  const JobId stream = run.add(Urgency::kLive, "", 600s), brief = run.add(Urgency::kShort);
  CHECK(run.step() == Ids{brief});
  run.now = run.queue.find(stream)->runsDry - 1s;
  CHECK(run.queue.find(stream)->rank(run.now) == kRunningDry);
  CHECK(run.step() == Ids{stream});
}

TEST_CASE("owners share evenly, however many jobs they queue") {
  Simulation run;
  for (int count = 0; count < 30; ++count) run.add(Urgency::kShort, "greedy");
  run.add(Urgency::kShort, "modest");
  CHECK(run.shares(100) == std::map<std::string, int>{{"greedy", 50}, {"modest", 50}});
}

TEST_CASE("owners share time, not steps") {
  Simulation run;
  const JobId slow = run.add(Urgency::kShort, "slow");
  run.add(Urgency::kShort, "quick");
  int slowSteps = 0;
  for (int count = 0; count < 100; ++count) {
    const JobQueue::Batch batch = run.queue.start(run.now).value();
    slowSteps += batch.jobs[0] == slow;
    run.queue.finish(batch, batch.jobs[0] == slow ? 9s : 1s);
  }
  CHECK(slowSteps == 10);
}

TEST_CASE("a newcomer earns no credit for having been away") {
  Simulation run;
  run.add(Urgency::kShort, "regular");
  run.shares(100);
  run.add(Urgency::kShort, "newcomer");
  CHECK(run.shares(20)["regular"] == 10);
}

TEST_CASE("an owner earns no credit while its only job is paused") {
  Simulation run;
  run.add(Urgency::kShort, "regular");
  Job& paused = *run.queue.find(run.add(Urgency::kShort, "paused"));
  paused.unread = 60s;
  run.shares(1000);
  SUBCASE("nor does a newcomer, by starting level with it") { run.add(Urgency::kShort, "newcomer"); }
  SUBCASE("and so cannot take over when it resumes") { paused.unread = {}; }
  CHECK(run.shares(20)["regular"] >= 9);
}

TEST_CASE("an owner's bulk work does not count against its short requests") {
  Simulation run;
  run.add(Urgency::kBulk, "light");
  const JobId heavy = run.add(Urgency::kBulk, "heavy");
  run.step();
  REQUIRE(run.step(60s) == Ids{heavy});
  run.add(Urgency::kShort, "light");
  run.add(Urgency::kShort, "heavy");
  CHECK(run.shares(20)["heavy"] == 10);
}

TEST_CASE("every starved rank gets a step now and then, and no more") {
  Simulation run;
  const JobId first = run.add(Urgency::kLive), brief = run.add(Urgency::kShort), bulk = run.add(Urgency::kBulk);
  std::map<JobId, int> steps;
  for (int count = 0; count < 1000; ++count) ++steps[run.step(10ms).at(0)];
  CHECK(steps[brief] >= 10);
  CHECK(steps[bulk] >= 10);
  CHECK(steps[first] >= 800);
}

TEST_CASE("jobs of one rank run side by side, one to a thread") {
  Simulation run(2);
  const Ids ids{run.add(Urgency::kShort), run.add(Urgency::kShort), run.add(Urgency::kShort)};
  CHECK(run.start() == Ids{ids[0]});
  CHECK(run.start() == Ids{ids[1]});
  CHECK(run.start().empty());
}

TEST_CASE("on few cores, free threads help an urgent step; on many, they start other work") {
  for (const int threads : {2, 64}) {
    Simulation run(threads);
    const JobId first = run.add(Urgency::kLive);
    run.add(Urgency::kBulk);
    CHECK(run.start() == Ids{first});
    CHECK(run.start().empty() == (threads == 2));
  }
}

TEST_CASE("jobs share a step when they have one model, stage and rank, and their shares fit") {
  Simulation run;
  const JobId first = run.addBatchable({3, 0.5});
  run.addBatchable({4, 0.1});
  run.addBatchable({3, 0.1}, std::make_shared<IdleModel>());
  run.addBatchable({3, 0.1}, nullptr, Urgency::kBulk);
  run.addBatchable({3, 0.75});
  run.add(Urgency::kShort);
  const JobId second = run.addBatchable({3, 0.25}), third = run.addBatchable({3, 0.25});
  run.addBatchable({3, 0.25});
  CHECK(run.step(30ms) == Ids{first, second, third});
  CHECK(run.queue.find(second)->machineTime.count() == doctest::Approx(0.01));
}

TEST_CASE("a background step that gathers waits for its owner's other jobs, until its batch is full") {
  Simulation run;
  const auto gathering = [&] { return run.addBatchable({1, 0.5, true}, nullptr, Urgency::kBulk); };
  const JobId first = gathering(), behind = run.add(Urgency::kBulk);
  CHECK(run.step() == Ids{behind});
  const JobId second = gathering();
  CHECK(run.step() == Ids{first, second});

  const JobId awaited = run.addBatchable({1, 0.5, true});
  run.add(Urgency::kShort);
  CHECK(run.step() == Ids{awaited});
}

TEST_CASE("short requests gather too on a broad device, and only there") {
  for (const bool broad : {false, true}) {
    Simulation simulation(1, broad);
    const JobId ahead = simulation.addBatchable({0, 0.25, true}), behind = simulation.add(Urgency::kShort);
    CHECK(simulation.start() == Ids{broad ? behind : ahead});
  }
}

TEST_CASE("batches are halved after one was too large, and grow back") {
  Simulation simulation;
  for (int job = 0; job < 8; ++job) simulation.addBatchable({0, 0.125});
  const JobQueue::Batch whole = *simulation.queue.start(simulation.now);
  simulation.queue.finish(whole, 1ms);
  simulation.queue.shrinkBelow(whole);
  CHECK(whole.jobs.size() == 8);
  CHECK(simulation.step().size() == 4);
  for (int step = 0; step < 400; ++step) simulation.step();
  CHECK(simulation.step().size() == 8);
}

TEST_CASE("a job larger than a batch runs alone") {
  Simulation run;
  const JobId large = run.addBatchable({0, 2.5});
  run.addBatchable({0, 0.1});
  CHECK(run.step() == Ids{large});
}

TEST_CASE("unread audio pauses a job until it is read") {
  Simulation run;
  const JobId id = run.add(Urgency::kLive);
  Job& job = *run.queue.find(id);
  job.addAudio(kNearlyDry, run.now);
  CHECK(run.step() == Ids{id});
  job.addAudio(20s, run.now);
  run.now += 1h;
  CHECK(run.step().empty());
  job.unread -= 20s;
  CHECK(run.step() == Ids{id});
}

}  // namespace
}  // namespace syrinx
