#pragma once

#include "cuda/lane.h"

namespace syrinx::cuda {

// Lends each step a lane of its own, so that steps and their copies overlap on the GPU.
class Lanes {
 public:
  Lanes(Gpu& gpu, Pool& pool) : gpu_(gpu), pool_(pool) {}

  // All the work that this queued is done when it returns or throws. Within a step, it adds to that step.
  void runStep(const std::function<void(Lane&)>& work);
  // Closes those that no step has.
  void trim();

 private:
  std::unique_ptr<Lane> borrow();

  Gpu& gpu_;
  Pool& pool_;
  std::mutex mutex_;
  // The last to return goes out first, so a lone request finds its graphs again.
  std::vector<std::unique_ptr<Lane>> idle_;
};

}  // namespace syrinx::cuda
