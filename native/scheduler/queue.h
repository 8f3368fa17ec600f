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
    double share = 1;  // The sum of theirs.
  };

  // On a broad device the threads only feed it, and batches are what keeps it busy.
  explicit JobQueue(int threads, bool broad = false) : threads_(threads), broad_(broad) {}

  JobId add(JobRequest request);
  // Null once it has been removed.
  Job* find(JobId id);
  std::unique_ptr<Job> remove(JobId id);
  std::vector<JobId> ids() const;

  // The jobs that should take a step now, marked as running. Empty when the free threads had better help the steps
  // already under way, or there is nothing to do.
  std::optional<Batch> start(Clock::time_point now);
  void finish(const Batch& batch, Seconds took);
  // Keeps later batches to half of this one. They grow back slowly.
  void shrinkBelow(const Batch& batch) { room_ = batch.share / 2; }

 private:
  struct Owner {
    int jobs = 0;
    std::array<Seconds, kRankCount> served = {};
  };

  std::optional<Rank> rankToServe(const std::array<std::vector<JobId>, kRankCount>& waiting, Clock::time_point now);
  bool hasRoomFor(Rank rank) const;
  Batch gather(Rank rank, const std::vector<JobId>& inOrder) const;
  int runningSteps() const;

  const int threads_;
  const bool broad_;
  double room_ = 1;  // The share that a batch may fill.
  JobId lastId_ = 0;
  std::map<JobId, std::unique_ptr<Job>> jobs_;  // Oldest first.
  std::unordered_map<std::string, Owner> owners_;
  std::array<Seconds, kRankCount> level_ = {};
  std::array<int, kRankCount> running_ = {};
  std::array<std::optional<Clock::time_point>, kRankCount> waitingSince_ = {};
};

}  // namespace syrinx
