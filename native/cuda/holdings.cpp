#include "cuda/holdings.h"

#include "core/ops.h"
#include "cuda/sizes.h"

namespace syrinx::cuda {

Block Holdings::allocate(size_t bytes) {
  bytes = bucket(std::max(bytes, kAlignment));
  for (auto fit = allocated_.lower_bound(bytes); fit != allocated_.end() && fit->first <= Pool::kSlack * bytes; ++fit) {
    if (fit->second->use_count() == 1) return *fit->second;
  }
  const Block block = take(bytes, Pool::kSlack);
  allocated_.emplace(bytes, &(held_[block.get()] = block));
  return block;
}

Block Holdings::allocateExactly(size_t bytes) { return take(aligned(bytes), 1); }

Block Holdings::take(size_t bytes, size_t slack) {
  if (Block block = pool_.take(bytes, slack)) return block;
  wait_();
  allocated_.clear();
  std::erase_if(held_, [](const auto& entry) { return entry.second.use_count() == 1; });
  if (Block block = pool_.take(bytes, slack)) return block;
  makeRoom_();
  if (Block block = pool_.take(bytes, slack)) return block;
  throw OutOfMemory("the GPU is out of memory");
}

void Holdings::clear() {
  allocated_.clear();
  held_.clear();
}

}  // namespace syrinx::cuda
