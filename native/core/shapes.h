#pragma once

#include "core/ops.h"

// What the ops demand of their arguments, and the shapes of their results, for every back end.
// Each throws std::invalid_argument on a mismatch.
namespace syrinx {

void checkAlike(const Tensor& a, const Tensor& b);
void checkFilter(const FilterShape& shape);
void checkWeights(const FilterShape& shape, const FilterWeights& weights);
void checkNorm(int channels, const LayerNorm& norm);
void checkPointwise(int channels, const Pointwise& function);
void checkAttention(const Tensor& queries, const Tensor& keys, const Tensor& values, int heads,
                    const RelativePositions* relative);
void checkNearby(const Tensor& queries, const Tensor& keys, const Tensor& values, const NearbyPositions& nearby);
void checkMemory(const MemoryShape& shape);
void checkRemembered(const AttentionMemory& memory, const Tensor& keys, const Tensor& values);

// These check the arguments and allocate the result.
Tensor convolutionOutput(Ops& ops, const Tensor& x, const FilterShape& shape, const Fusion& fusion);
Tensor depthwiseOutput(Ops& ops, const Tensor& x, const Depthwise& filter, const Pointwise& after);
Recalled recallOutput(Ops& ops, const Tensor& queries, std::span<const AttentionMemory* const> memories,
                      const Recall& how);

}  // namespace syrinx
