#pragma once

#include <array>
#include <map>
#include <unordered_map>

#include "scheduler/job.h"

namespace syrinx {

using JobId = uint64_t;

// The open jobs, and the policy for which of them runs next. It has no threads and no clock of its own.
class JobQueue {
 public:
  struct Batch {
    Rank rank;
    std::vector<JobId> jobs;
  };

  explicit JobQueue(int threads) : threads_(threads) {}

  JobId add(JobRequest request);
  // Null once it has been removed.
  Job* find(JobId id);
  std::unique_ptr<Job> remove(JobId id);
  std::vector<JobId> ids() const;

  // The jobs that should take a step now, marked as running. Empty when the free threads had better help the steps
  // already under way, or there is nothing to do.
  std::optional<Batch> start(Clock::time_point now);
  void finish(const Batch& batch, Seconds took);

 private:
  struct Owner {
    int jobs = 0;
    std::array<Seconds, kRankCount> served = {};
  };

  std::optional<Rank> rankToServe(const std::array<std::vector<JobId>, kRankCount>& waiting, Clock::time_point now);
  bool hasRoomFor(Rank rank) const;
  std::vector<JobId> gather(const std::vector<JobId>& inOrder) const;
  int runningSteps() const;

  const int threads_;
  JobId lastId_ = 0;
  std::map<JobId, std::unique_ptr<Job>> jobs_;  // Oldest first.
  std::unordered_map<std::string, Owner> owners_;
  std::array<Seconds, kRankCount> level_ = {};
  std::array<int, kRankCount> running_ = {};
  std::array<std::optional<Clock::time_point>, kRankCount> waitingSince_ = {};
};

}  // namespace syrinx
