#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>

#include "core/model.h"

namespace syrinx {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// Enough to plan a sentence and render a window while other work holds some of the cores.
constexpr Seconds kNearlyDry{3};

// Who waits for a job: a listener to a stream, the sender of a short request, or nobody in particular.
enum class Urgency { kLive, kShort, kBulk };

// Seconds that a job has spent so far. Any thread may read them, also after its end.
struct JobTimes {
  std::atomic<double> waited = 0;    // Ready, while other work had the cores.
  std::atomic<double> computed = 0;  // Counting all cores as one machine.
};

struct JobRequest {
  std::unique_ptr<Task> task;
  // Kept alive until the task is gone. May be null, for work that belongs to no model.
  std::shared_ptr<const Model> model = nullptr;
  double cost = 0;  // From Model::cost.
  std::string owner = "";
  Urgency urgency = Urgency::kShort;
  // For a live job, the audio that its listener still has to play.
  Seconds buffered = {};
  std::shared_ptr<JobTimes> times = std::make_shared<JobTimes>();

  // Called on any thread, and must not block. After the last audio, onEnd comes exactly once, with null for success.
  std::function<void(std::vector<float>)> onAudio = nullptr;
  std::function<void(std::vector<float>)> onTiming = nullptr;
  std::function<void(const Task&, std::exception_ptr)> onEnd = nullptr;
};

// The order in which work gets the cores.
enum Rank { kFirstAudio, kRunningDry, kShortRequest, kBackground, kRankCount };

// A request as the scheduler tracks it.
struct Job {
  explicit Job(JobRequest request);

  Rank rank(Clock::time_point now) const;
  // False while it runs, and while its reader is far behind.
  bool ready() const;
  void addAudio(Seconds length, Clock::time_point now);

  JobRequest request;
  std::atomic<bool> cancelled = false;
  bool running = false;
  bool awaitsFirstAudio;
  Clock::time_point runsDry;  // When a live listener has played all there is.
  Clock::time_point readySince = Clock::now();
  Seconds unread = {};
  Seconds machineTime = {};  // Spent on it so far, counting all cores as one machine.
};

}  // namespace syrinx
