#pragma once

#include "cuda/matrices.h"

// Attention to keys and values that are kept from one token to the next.
namespace syrinx::cuda {

Memory reserve(Lane& lane, const MemoryShape& shape, bool half);
// Each sequence goes to its own memory.
void remember(Lane& lane, std::span<AttentionMemory* const> memories, const Tensor& keys, const Tensor& values);
void recall(Lane& lane, const Tensor& queries, std::span<const AttentionMemory* const> memories, const Recall& how,
            const Recalled& y);

}  // namespace syrinx::cuda
