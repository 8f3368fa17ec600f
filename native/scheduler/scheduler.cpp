#include "scheduler/scheduler.h"

#include "core/cancellation.h"

namespace syrinx {
namespace {

// Until a model has run: billions of operations a second on one core, about what AVX2 does.
constexpr double kFirstGuess = 150;
constexpr double kPaceMemory = 0.95;

}  // namespace

Scheduler::~Scheduler() {
  std::unique_lock lock(mutex_);
  const std::vector<JobId> ids = queue_.ids();
  lock.unlock();
  for (const JobId id : ids) cancel(id);
  lock.lock();
  stepEnded_.wait(lock, [&] { return openSteps_ == 0; });
}

JobId Scheduler::submit(JobRequest request) {
  const std::lock_guard lock(mutex_);
  const JobId id = queue_.add(std::move(request));
  dispatch();
  return id;
}

void Scheduler::cancel(JobId id) {
  std::unique_lock lock(mutex_);
  Job* const job = queue_.find(id);
  if (!job) return;
  job->cancelled = true;
  if (job->running) return;
  Ending ending{queue_.remove(id), std::make_exception_ptr(Cancelled())};
  lock.unlock();
  end(std::move(ending));
}

void Scheduler::acknowledge(JobId id, Seconds audio) {
  const std::lock_guard lock(mutex_);
  if (Job* const job = queue_.find(id)) {
    if (!job->ready()) job->readySince = Clock::now();
    job->unread -= audio;
  }
  dispatch();
}

Seconds Scheduler::estimate(const std::shared_ptr<const Model>& model, double cost) {
  const std::lock_guard lock(mutex_);
  const Pace& pace = paceOf(model);
  return pace.time * (cost / pace.cost);
}

Scheduler::Pace& Scheduler::paceOf(const std::shared_ptr<const Model>& model) {
  std::erase_if(paces_, [](const auto& entry) { return entry.first.expired(); });
  return paces_.try_emplace(model, Pace{kFirstGuess, Seconds(1.0 / pool_.size())}).first->second;
}

// With the lock held.
void Scheduler::dispatch() {
  while (std::optional<JobQueue::Batch> batch = queue_.start(Clock::now())) {
    std::vector<Job*> jobs;
    for (const JobId id : batch->jobs) jobs.push_back(queue_.find(id));
    for (const Job* job : jobs) job->request.times->waited += Seconds(Clock::now() - job->readySince).count();
    ++openSteps_;
    pool_.post([this, batch = *batch, jobs] { step(batch, jobs); });
  }
}

void Scheduler::step(const JobQueue::Batch& batch, const std::vector<Job*>& jobs) {
  const Clock::time_point start = Clock::now();
  std::vector<Seconds> made(jobs.size());
  std::exception_ptr failure;
  bool tooLarge = false;
  try {
    // A shared step is short, and runs to its end for the sake of the others.
    const CancellationScope scope(jobs.size() == 1 ? &jobs[0]->cancelled : nullptr);
    std::vector<Task*> tasks;
    for (const Job* job : jobs) tasks.push_back(job->request.task.get());
    const auto work = [&] { tasks[0]->step(tasks); };
    device_ ? device_->runStep(work) : work();
    for (size_t at = 0; at < jobs.size(); ++at) {
      std::vector<float> timing = tasks[at]->takeTiming();
      if (!timing.empty()) jobs[at]->request.onTiming(std::move(timing));
      std::vector<float> audio = tasks[at]->takeAudio();
      made[at] = Seconds(static_cast<double>(audio.size()) / kSynthesisRate);
      if (!audio.empty()) jobs[at]->request.onAudio(std::move(audio));
    }
  } catch (const OutOfMemory&) {
    tooLarge = jobs.size() > 1;
    if (!tooLarge) failure = std::current_exception();
  } catch (...) {
    failure = std::current_exception();
  }

  std::vector<Ending> endings;
  std::unique_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  queue_.finish(batch, now - start);
  if (tooLarge) queue_.shrinkBelow(batch);
  for (size_t at = 0; at < jobs.size(); ++at) {
    Job& job = *jobs[at];
    job.readySince = now;
    job.request.times->computed = job.machineTime.count();
    if (made[at] > Seconds::zero()) job.addAudio(made[at], now);
    const std::exception_ptr outcome = job.cancelled ? std::make_exception_ptr(Cancelled()) : failure;
    if (!outcome && !job.request.task->finished()) continue;
    if (!outcome && job.request.model) {
      Pace& pace = paceOf(job.request.model);
      pace = {pace.cost * kPaceMemory + job.request.cost, pace.time * kPaceMemory + job.machineTime};
    }
    endings.push_back({queue_.remove(batch.jobs[at]), outcome});
  }
  dispatch();
  lock.unlock();

  for (Ending& ending : endings) end(std::move(ending));
  lock.lock();
  --openSteps_;
  stepEnded_.notify_all();
}

void Scheduler::end(Ending ending) {
  JobRequest& request = ending.job->request;
  if (request.onEnd) request.onEnd(*request.task, ending.failure);
  request.task.reset();  // Before its model.
}

}  // namespace syrinx
