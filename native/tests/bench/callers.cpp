#include "tests/bench/callers.h"

#include <algorithm>
#include <future>
#include <thread>

namespace syrinx {
namespace {

struct Served {
  Seconds delay, audio;
};

Served serve(Scheduler& scheduler, JobRequest request) {
  const Clock::time_point start = Clock::now();
  std::optional<Seconds> delay;
  Seconds audio = {};
  std::promise<JobId> submitted;
  const std::shared_future<JobId> id = submitted.get_future();
  const auto ended = std::make_shared<std::promise<void>>();
  request.onTiming = [](std::vector<float>) {};
  request.onAudio = [&](std::vector<float> samples) {
    if (!delay) delay = Clock::now() - start;
    const Seconds length(static_cast<double>(samples.size()) / kSynthesisRate);
    audio += length;
    scheduler.acknowledge(id.get(), length);
  };
  request.onEnd = [ended](const Task&, std::exception_ptr failure) {
    failure ? ended->set_exception(failure) : ended->set_value();
  };
  submitted.set_value(scheduler.submit(std::move(request)));
  ended->get_future().get();
  return {delay.value_or(Clock::now() - start), audio};
}

}  // namespace

Observed drive(Scheduler& scheduler, const Load& load) {
  const Clock::time_point start = Clock::now();
  std::atomic<int> turns = 0;
  const auto call = [&](int caller) {
    std::vector<Served> served;
    do {
      JobRequest request = load.request(turns++);
      request.owner = std::to_string(caller);
      const bool listens = request.urgency == Urgency::kLive && load.callers > 1;
      // Listeners do not all begin in the same instant.
      if (listens && served.empty()) std::this_thread::sleep_for(Seconds(3.0 * caller / load.callers));
      const Clock::time_point sent = Clock::now();
      served.push_back(serve(scheduler, std::move(request)));
      if (listens) std::this_thread::sleep_until(sent + served.back().delay + served.back().audio);
    } while (Clock::now() - start < load.length);
    return served;
  };
  std::vector<std::future<std::vector<Served>>> callers;
  for (int caller = 0; caller < load.callers; ++caller) callers.push_back(std::async(std::launch::async, call, caller));

  Observed observed;
  for (auto& caller : callers) {
    for (const auto [delay, audio] : caller.get()) observed.delays.push_back(delay), observed.audioMade += audio;
  }
  observed.elapsed = Clock::now() - start;
  std::ranges::sort(observed.delays);
  return observed;
}

}  // namespace syrinx
