#include "scheduler/queue.h"

#include <algorithm>
#include <numeric>

namespace syrinx {
namespace {

// About as many cores as one step can use well. Less urgent work starts only on what is left over.
constexpr int kCoresPerStep = 8;
constexpr int kCoresPerBroadStep = 2;
constexpr double kRegrowth = 1.002;  // A batch that was halved is whole again after 350 steps.
// A rank that has waited this long gets one step, whatever else there is.
constexpr std::chrono::milliseconds kPatience{250};

}  // namespace

JobId JobQueue::add(JobRequest request) {
  ++owners_[request.owner].jobs;
  jobs_[++lastId_] = std::make_unique<Job>(std::move(request));
  return lastId_;
}

Job* JobQueue::find(JobId id) {
  const auto found = jobs_.find(id);
  return found == jobs_.end() ? nullptr : found->second.get();
}

std::unique_ptr<Job> JobQueue::remove(JobId id) {
  std::unique_ptr<Job> job = std::move(jobs_.extract(id).mapped());
  if (--owners_[job->request.owner].jobs == 0) owners_.erase(job->request.owner);
  return job;
}

std::vector<JobId> JobQueue::ids() const {
  std::vector<JobId> ids;
  for (const auto& [id, job] : jobs_) ids.push_back(id);
  return ids;
}

std::optional<JobQueue::Batch> JobQueue::start(Clock::time_point now) {
  if (runningSteps() == threads_) return std::nullopt;
  std::array<std::vector<JobId>, kRankCount> waiting;
  for (const auto& [id, job] : jobs_) {
    if (job->ready()) waiting[job->rank(now)].push_back(id);
  }
  const std::optional<Rank> rank = rankToServe(waiting, now);
  if (!rank) return std::nullopt;

  // An owner that is new or has been paused starts level with the last one served: being idle earns no credit.
  const auto served = [&](JobId id) -> Seconds& { return owners_.at(jobs_.at(id)->request.owner).served[*rank]; };
  for (const JobId id : waiting[*rank]) served(id) = std::max(served(id), level_[*rank]);
  const auto gatheringShare = [&](JobId id) {
    const std::optional<BatchPlace> place = jobs_.at(id)->request.task->batchPlace();
    return (broad_ || *rank == kBackground) && place && place->gathers ? place->share : 0;
  };
  const bool batchHasRoom =
      std::transform_reduce(waiting[*rank].begin(), waiting[*rank].end(), 0.0, std::plus(), gatheringShare) < room_;
  // Owners take turns. Among one owner's jobs, streams go by need and the rest by age.
  std::ranges::stable_sort(waiting[*rank], {}, [&](JobId id) {
    return std::tuple(served(id), batchHasRoom && gatheringShare(id) > 0, jobs_.at(id)->runsDry);
  });
  level_[*rank] = served(waiting[*rank][0]);
  const Batch batch = gather(*rank, waiting[*rank]);
  for (const JobId id : batch.jobs) jobs_.at(id)->running = true;
  ++running_[*rank];
  waitingSince_[*rank].reset();
  return batch;
}

void JobQueue::finish(const Batch& batch, Seconds took) {
  const Seconds share = took / (runningSteps() * batch.jobs.size());
  --running_[batch.rank];
  room_ = std::min(1.0, room_ * kRegrowth);
  for (const JobId id : batch.jobs) {
    Job& job = *jobs_.at(id);
    job.running = false;
    job.machineTime += share;
    owners_.at(job.request.owner).served[batch.rank] += share;
  }
}

std::optional<Rank> JobQueue::rankToServe(const std::array<std::vector<JobId>, kRankCount>& waiting,
                                          Clock::time_point now) {
  std::optional<Rank> best, overdue;
  for (int rank = kRankCount - 1; rank >= 0; --rank) {
    std::optional<Clock::time_point>& since = waitingSince_[rank];
    since = waiting[rank].empty() ? std::nullopt : std::optional(since.value_or(now));
    if (!since) continue;
    best = static_cast<Rank>(rank);
    if (now - *since >= kPatience && running_[rank] == 0) overdue = best;
  }
  if (overdue) return overdue;
  return best && hasRoomFor(*best) ? best : std::nullopt;
}

// Steps of one rank run side by side, which wastes least. But first audio is better had by one caller after another.
bool JobQueue::hasRoomFor(Rank rank) const {
  const int cores = broad_ ? kCoresPerBroadStep : kCoresPerStep;
  int claimed = 0;
  for (int other = 0; other < kRankCount; ++other) {
    claimed += running_[other] * (other < rank || other == kFirstAudio ? cores : 1);
  }
  return claimed < threads_;
}

// The first job, and any others of its model and stage that fit into the same step.
JobQueue::Batch JobQueue::gather(Rank rank, const std::vector<JobId>& inOrder) const {
  const JobRequest& first = jobs_.at(inOrder[0])->request;
  Batch batch{rank, {inOrder[0]}};
  const std::optional<BatchPlace> place = first.task->batchPlace();
  if (!place) return batch;
  batch.share = place->share;
  for (const JobId id : std::span(inOrder).subspan(1)) {
    const JobRequest& other = jobs_.at(id)->request;
    const std::optional<BatchPlace> theirs = other.task->batchPlace();
    if (other.model != first.model || !theirs || theirs->stage != place->stage) continue;
    if (batch.share + theirs->share > room_) continue;
    batch.share += theirs->share;
    batch.jobs.push_back(id);
  }
  return batch;
}

int JobQueue::runningSteps() const { return std::accumulate(running_.begin(), running_.end(), 0); }

}  // namespace syrinx
