#pragma once

#include "core/ops.h"
#include "core/thread_pool.h"

namespace syrinx::cpu {

struct AttentionInput {
  const Tensor& queries;
  const Tensor& keys;
  const Tensor& values;
  int heads;
  const RelativePositions* relative;
  bool half;  // Multiply in bf16, which the processor must have.
};

void attend(ThreadPool& pool, const AttentionInput& input, const Tensor& y);

}  // namespace syrinx::cpu
