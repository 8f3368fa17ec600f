#pragma once

#include "cuda/matrices.h"

namespace syrinx::cuda {

// The bias in fp32, and then outputs × taps × inputs of weights. Zeros fill both kinds of channel to a tensor core's
// side.
class GpuFilter final : public PackedFilter {
 public:
  GpuFilter(Lane& lane, const FilterShape& shape, bool half, const FilterSource& source, const CacheEntry& cached);

  void convolve(Lane& lane, const Tensor& x, const Fusion& fusion, const Tensor& y) const;

 private:
  size_t biasBytes() const { return aligned(outputs_ * sizeof(float)); }
  template <typename Element>
  void pack(const FilterWeights& values, std::byte* packed) const;

  const bool half_;
  const int inputs_, outputs_;
  Block block_;
};

}  // namespace syrinx::cuda
