#pragma once

#include "cuda/matrices.h"

namespace syrinx::cuda {

// At most one kind of positions is given.
struct AttentionTask {
  Tensor queries, keys, values;
  int heads;
  bool half;
  const RelativePositions* relative = nullptr;
  const NearbyPositions* nearby = nullptr;
};

void attend(Lane& lane, const AttentionTask& task, const Tensor& y);

}  // namespace syrinx::cuda
