#pragma once

#include "core/ops.h"

// What the ops demand of their arguments, and the shapes of their results, for every back end.
// Each throws std::invalid_argument on a mismatch.
namespace syrinx {

void checkSize(int rows, int channels);
void checkAlike(const Tensor& a, const Tensor& b);
void checkFilter(const FilterShape& shape);
void checkWeights(const FilterShape& shape, const FilterWeights& weights);
void checkNorm(int channels, const LayerNorm& norm);
void checkPointwise(int channels, const Pointwise& function);
void checkAttention(const Tensor& queries, const Tensor& keys, const Tensor& values, int heads,
                    const RelativePositions* relative);
void checkNearby(const Tensor& queries, const Tensor& keys, const Tensor& values, const NearbyPositions& nearby);
void checkMemory(const MemoryShape& shape);
void checkRemembered(std::span<AttentionMemory* const> memories, const Tensor& keys, const Tensor& values);
void checkLogits(const Tensor& logits);

// These check the arguments and allocate the result.
Tensor uploadOutput(Ops& ops, std::span<const float> values, int channels);
Tensor gatherOutput(Ops& ops, const Tensor& table, std::span<const int> rows);
Tensor convolutionOutput(Ops& ops, const Tensor& x, const FilterShape& shape, const Fusion& fusion);
Tensor depthwiseOutput(Ops& ops, const Tensor& x, const Depthwise& filter, const Pointwise& after);
Recalled recallOutput(Ops& ops, const Tensor& queries, std::span<const AttentionMemory* const> memories,
                      const Recall& how);
Tensor cellOutput(Ops& ops, const Tensor& gates, const Tensor& cell);
Tensor recurOutput(Ops& ops, const Tensor& gates, const Tensor& recurrent);
Tensor recurGatedOutput(Ops& ops, const Tensor& gates, const Tensor& recurrent, const Tensor& bias);
Tensor summaryOutput(Ops& ops, const Tensor& x);

}  // namespace syrinx
