#include "tests/cuda/emulator/blocks.h"

#include <cuda_fp16.h>

#include <boost/context/fiber.hpp>
#include <cstdio>
#include <deque>

#include "cuda/kernels/kernels.h"

namespace syrinx::cuda::emulator {
namespace {

using boost::context::fiber;

// Fibers are made only for threads that have to wait, and are kept for the next block.
class Block {
 public:
  void run(const Launch& launch) {
    launch_ = &launch;
    started_ = finished_ = 0;
    backwards_ = !backwards_;
    while (finished_ < launch.threads) {
      if (ready_.empty()) ready_.push_back(started_ < launch.threads ? spare() : stuck());
      fiber next = std::move(ready_.front());
      ready_.pop_front();
      fiber paused = std::move(next).resume();
      parking_->push_back(std::move(paused));
    }
  }

  void synchronize() { meet(barrier_, launch_->threads); }

  float shuffle(float value, int flip) {
    const unsigned own = threadIdx.x;
    Meeting& warp = warps_[own / kWarp];
    // Two sets of slots, since a quick thread may offer its next value before a slow one has read this.
    float* const slots = offers_[warp.round % 2];
    slots[own] = value;
    meet(warp, kWarp);
    return slots[own ^ flip];
  }

 private:
  struct Meeting {
    std::vector<fiber> waiting;
    unsigned round = 0;
  };

  void meet(Meeting& meeting, int threads) {
    if (std::ssize(meeting.waiting) + 1 < threads) return park(meeting.waiting);
    std::ranges::move(meeting.waiting, std::back_inserter(ready_));
    meeting.waiting.clear();
    ++meeting.round;
  }

  void park(std::vector<fiber>& where) {
    const Extent own = threadIdx;
    parking_ = &where;
    fiber back = std::move(scheduler_).resume();
    scheduler_ = std::move(back);
    threadIdx = own;
  }

  fiber spare() {
    if (spares_.empty()) return fiber([this](fiber&& scheduler) -> fiber { serve(std::move(scheduler)); });
    fiber kept = std::move(spares_.back());
    spares_.pop_back();
    return kept;
  }

  [[noreturn]] void serve(fiber scheduler) {
    for (scheduler_ = std::move(scheduler);; park(spares_)) {
      while (started_ < launch_->threads && ready_.empty()) {
        const int index = started_++;
        threadIdx.x = backwards_ ? launch_->threads - 1 - index : index;
        reinterpret_cast<void (*)(const void*)>(launch_->kernel)(launch_->argument);
        ++finished_;
      }
    }
  }

  [[noreturn]] static fiber stuck() {
    std::fputs("Some threads of a block wait for others that have ended.\n", stderr);
    std::abort();
  }

  const Launch* launch_ = nullptr;
  int started_ = 0, finished_ = 0;
  bool backwards_ = false;
  fiber scheduler_;
  std::deque<fiber> ready_;
  std::vector<fiber> spares_;
  std::vector<fiber>* parking_ = nullptr;
  Meeting barrier_, warps_[kMostThreads / kWarp];
  float offers_[2][kMostThreads];
};

thread_local Block block;

}  // namespace

void run(const Launch& launch) {
  if (launch.threads % kWarp != 0 || launch.threads > kMostThreads) throw std::logic_error("a block is whole warps");
  blockDim.x = launch.threads;
  for (blockIdx.x = 0; static_cast<int>(blockIdx.x) < launch.blocks; ++blockIdx.x) block.run(launch);
}

}  // namespace syrinx::cuda::emulator

void __syncthreads() { syrinx::cuda::emulator::block.synchronize(); }
float __shfl_xor_sync(unsigned, float value, int flip) { return syrinx::cuda::emulator::block.shuffle(value, flip); }
