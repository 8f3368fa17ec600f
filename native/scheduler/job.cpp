#include "scheduler/job.h"

#include <algorithm>

namespace syrinx {
namespace {

// More than kNearlyDry, or a stream could never leave that rank.
constexpr Seconds kMostUnread{6};

Clock::time_point after(Clock::time_point start, Seconds length) {
  return start + std::chrono::duration_cast<Clock::duration>(length);
}

}  // namespace

Job::Job(JobRequest asked)
    : request(std::move(asked)),
      awaitsFirstAudio(request.buffered <= Seconds::zero()),
      runsDry(after(Clock::now(), request.buffered)) {}

Rank Job::rank(Clock::time_point now) const {
  if (request.urgency == Urgency::kShort) return kShortRequest;
  if (request.urgency == Urgency::kBulk) return kBackground;
  if (awaitsFirstAudio) return kFirstAudio;
  return runsDry - now < kNearlyDry ? kRunningDry : kBackground;
}

bool Job::ready() const { return !running && unread < kMostUnread; }

void Job::addAudio(Seconds length, Clock::time_point now) {
  awaitsFirstAudio = false;
  runsDry = after(std::max(runsDry, now), length);
  unread += length;
}

}  // namespace syrinx
