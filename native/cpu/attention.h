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
  const NearbyPositions* nearby = nullptr;
};

void attend(ThreadPool& pool, const AttentionInput& input, const Tensor& y);

Memory reserve(const MemoryShape& shape, bool half);
void remember(ThreadPool& pool, AttentionMemory& memory, const Tensor& keys, const Tensor& values);
void recall(ThreadPool& pool, const Tensor& queries, std::span<const AttentionMemory* const> memories,
            const Recall& how, const Recalled& y);

}  // namespace syrinx::cpu
