#pragma once

#include <functional>
#include <unordered_map>

#include "cuda/pool.h"

namespace syrinx::cuda {

// The blocks that one stream's queued work uses. One that nobody else holds can serve that stream's later work at once.
class Holdings {
 public:
  // `wait` returns once the stream's work is done. `makeRoom` is the last resort when the pool has nothing.
  Holdings(Pool& pool, std::function<void()> wait, std::function<void()> makeRoom)
      : pool_(pool), wait_(std::move(wait)), makeRoom_(std::move(makeRoom)) {}

  // Throws OutOfMemory.
  Block allocate(size_t bytes);
  // For what is kept for long, and so wastes nothing.
  Block allocateExactly(size_t bytes);
  void hold(const Block& block) { held_.try_emplace(block.get(), block); }
  // Only once the stream's work is done.
  void clear();

 private:
  Block take(size_t bytes, size_t slack);

  Pool& pool_;
  const std::function<void()> wait_, makeRoom_;
  std::unordered_map<void*, Block> held_;
  std::multimap<size_t, const Block*> allocated_;  // Those of `held_` whose size is known.
};

}  // namespace syrinx::cuda
