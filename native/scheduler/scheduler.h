#pragma once

#include <condition_variable>
#include <mutex>

#include "core/ops.h"
#include "core/thread_pool.h"
#include "scheduler/queue.h"

namespace syrinx {

// Runs tasks on the pool a step at a time, in the order that JobQueue gives. No call waits for a step.
class Scheduler {
 public:
  // `device` is the one that the tasks use, if they use any.
  explicit Scheduler(ThreadPool& pool, Ops* device = nullptr)
      : pool_(pool), device_(device), queue_(pool.size(), device && device->describe().breadth > 1) {}
  // Cancels every job, and returns once all have ended.
  ~Scheduler();

  JobId submit(JobRequest request);
  // These two ignore a job that has ended.
  void cancel(JobId id);
  // The reader has taken this much audio, so the job may make more.
  void acknowledge(JobId id, Seconds audio);

  // How long work of this cost would keep all cores busy, at the speed that the model has shown.
  Seconds estimate(const std::shared_ptr<const Model>& model, double cost);

 private:
  struct Ending {
    std::unique_ptr<Job> job;
    std::exception_ptr failure;
  };

  // Sums that fade, so that the speed is that of recent work.
  struct Pace {
    double cost;
    Seconds time;
  };

  void dispatch();
  void step(const JobQueue::Batch& batch, const std::vector<Job*>& jobs);
  Pace& paceOf(const std::shared_ptr<const Model>& model);
  static void end(Ending ending);

  ThreadPool& pool_;
  Ops* const device_;
  std::mutex mutex_;
  std::condition_variable stepEnded_;
  JobQueue queue_;
  int openSteps_ = 0;
  std::map<std::weak_ptr<const Model>, Pace, std::owner_less<>> paces_;
};

}  // namespace syrinx
