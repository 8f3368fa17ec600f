#include "cuda/lanes.h"

namespace syrinx::cuda {
namespace {

struct Loan {
  const Lanes* lender = nullptr;
  Lane* lane = nullptr;
};

thread_local Loan ownLoan;

}  // namespace

void Lanes::runStep(const std::function<void(Lane&)>& work) {
  if (ownLoan.lender == this) return work(*ownLoan.lane);

  std::unique_ptr<Lane> lane = borrow();
  const Loan outer = std::exchange(ownLoan, {this, lane.get()});
  std::exception_ptr failure;
  try {
    work(*lane);
  } catch (...) {
    failure = std::current_exception();
  }
  ownLoan = outer;
  // Also after a failure: tasks that go on count on what was queued before it.
  lane->finish();
  {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(lane));
  }
  if (failure) std::rethrow_exception(failure);
}

std::unique_ptr<Lane> Lanes::borrow() {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    lock.unlock();
    return std::make_unique<Lane>(gpu_, pool_, [this] { trim(); });
  }
  std::unique_ptr<Lane> lane = std::move(idle_.back());
  idle_.pop_back();
  return lane;
}

void Lanes::trim() {
  std::vector<std::unique_ptr<Lane>> closing;
  const std::lock_guard lock(mutex_);
  closing.swap(idle_);
}

}  // namespace syrinx::cuda
