#pragma once

#include "scheduler/scheduler.h"

namespace syrinx {

// Callers who each send a request as soon as their last has ended, or for a stream, has been played.
struct Load {
  std::function<JobRequest(int turn)> request;
  int callers = 1;
  Seconds length;
};

struct Observed {
  Seconds elapsed = {};
  Seconds audioMade = {};
  // For each request, the time until its first audio or else its end, shortest first.
  std::vector<Seconds> delays;

  double milliseconds(double quantile) const { return 1000 * delays.at(quantile * (delays.size() - 1)).count(); }
};

Observed drive(Scheduler& scheduler, const Load& load);

}  // namespace syrinx
