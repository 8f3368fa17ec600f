#pragma once

#include "core/ops.h"
#include "core/thread_pool.h"
#include "cpu/product.h"

namespace syrinx::cpu {

// A filter cut into panels of output channels, each packed for a Product and small enough to stay in a core's cache.
class PanelFilter : public PackedFilter {
 public:
  PanelFilter(const FilterShape& shape, Arithmetic arithmetic, ProductCache& products);

  // All that pack() writes, in one piece, for the cache on disk.
  std::span<std::byte> bytes() const { return {static_cast<std::byte*>(storage_.get()), size_}; }
  void pack(const FilterWeights& weights, ThreadPool& pool);

  const Product& product() const { return *product_; }
  int panelCount() const { return divideUp(shape.outputs, panelWidth); }
  std::span<std::byte> panel(int index) const;

  // For each output.
  float* bias() const { return static_cast<float*>(storage_.get()); }
  float* weightSteps() const { return bias() + paddedOutputs(); }
  float* weightSums() const { return weightSteps() + paddedOutputs(); }
  // For each input, when int8 inputs are scaled by channel: byte = x · inverseStep + zero.
  float* inverseSteps() const { return weightSums() + paddedOutputs(); }
  float* zeros() const { return inverseSteps() + paddedInputs; }

  // Taps add up several rows, which must then share their scales.
  bool scalesByRow() const { return arithmetic == Arithmetic::kInt8 && shape.taps == 1; }
  bool scalesByChannel() const { return arithmetic == Arithmetic::kInt8 && shape.taps > 1; }
  int inputBytes() const;

  const Arithmetic arithmetic;
  const int paddedInputs;
  const int panelWidth;

 private:
  int paddedOutputs() const { return panelCount() * panelWidth; }
  size_t headerBytes() const { return (3 * paddedOutputs() + 2 * paddedInputs) * sizeof(float); }
  void setInputScales(const std::vector<ChannelRange>& ranges);
  std::vector<int8_t> quantize(Span outputs, std::vector<float> panel, const std::vector<ChannelRange>& ranges);

  std::shared_ptr<const Product> product_;
  size_t panelBytes_;
  size_t size_;
  std::shared_ptr<void> storage_;
};

}  // namespace syrinx::cpu
