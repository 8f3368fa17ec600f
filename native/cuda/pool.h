#pragma once

#include <map>
#include <mutex>

#include "cuda/gpu.h"

namespace syrinx::cuda {

using Block = std::shared_ptr<void>;

// Keeps the GPU's memory for the next request, since getting it from the driver takes long and giving it back stops
// every stream. A block returns when its last holder lets go, so whoever has work queued on one must hold it.
class Pool : public std::enable_shared_from_this<Pool> {
 public:
  // A block that is this many times the wanted size will do.
  static constexpr size_t kSlack = 2;

  Pool(std::shared_ptr<Gpu> gpu, size_t limit) : gpu_(std::move(gpu)), limit_(limit) {}
  ~Pool() { trim(); }

  // Null when neither the limit nor the GPU has room.
  Block take(size_t bytes, size_t slack = kSlack);
  // Gives the driver all that is idle.
  void trim();
  size_t heldBytes() const;

 private:
  void* allocate(size_t bytes);
  // Frees idle blocks while more than this is held.
  void shrinkTo(size_t bytes);

  const std::shared_ptr<Gpu> gpu_;
  const size_t limit_;
  // Never held over a call to the driver, since the event loop takes it to return blocks.
  mutable std::mutex mutex_;
  std::multimap<size_t, void*> idle_;
  size_t held_ = 0, used_ = 0, mostUsed_ = 0;
};

}  // namespace syrinx::cuda
