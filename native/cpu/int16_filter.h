#pragma once

#include "core/ops.h"
#include "core/thread_pool.h"

namespace syrinx::cpu {

// A convolution in 16-bit integers. Each tile of rows is narrowed with a scale of its own, multiplied and finished
// while it is in one core's cache, so it needs no calibration and passes over memory only once.
class Int16Filter : public PackedFilter {
 public:
  // Whether it is the fastest way to this shape on this processor.
  static bool serves(const FilterShape& shape);
  // Whether it does all that is to happen before the product.
  static bool fuses(const Fusion& fusion);

  explicit Int16Filter(const FilterShape& shape);

  // All that pack() writes, in one piece, for the cache on disk.
  std::span<std::byte> bytes() const { return {static_cast<std::byte*>(storage_.get()), size_}; }
  void pack(const FilterWeights& weights, ThreadPool& pool);

  void convolve(ThreadPool& pool, const Tensor& x, const Fusion& fusion, const Tensor& y) const;

 private:
  struct Tile;

  float* bias() const { return static_cast<float*>(storage_.get()); }
  float* steps() const { return bias() + shape.outputs; }
  // Of the panel that begins with this output.
  int16_t* panel(int output) const { return reinterpret_cast<int16_t*>(steps() + shape.outputs) + output * depth_; }
  void quantize(int output, std::span<const float> weights);
  void run(const Tile& tile, Span outputs, const Tensor& x, const Fusion& fusion, const Tensor& y) const;

  const int planes_;
  const size_t depth_;
  const int inputLimit_;
  const size_t size_;
  const std::shared_ptr<void> storage_;
};

}  // namespace syrinx::cpu
