#include "cpu/filter.h"

#include <algorithm>
#include <cmath>

#include "core/require.h"
#include "core/shapes.h"
#include "cpu/memory.h"
#include "cpu/processor.h"

namespace syrinx::cpu {
namespace {

constexpr int kChannelBlock = 16;

int bytesOf(Arithmetic arithmetic) {
  return arithmetic == Arithmetic::kInt8 ? 1 : arithmetic == Arithmetic::kHalf ? 2 : 4;
}

int panelWidthFor(const FilterShape& shape, Arithmetic arithmetic) {
  constexpr int kWide = 128, kNarrow = 64, kMostBytes = 256 << 10;
  if (shape.outputs <= kNarrow) return roundUp(shape.outputs, kChannelBlock);
  return kWide * shape.inputs * shape.taps * bytesOf(arithmetic) <= kMostBytes ? kWide : kNarrow;
}

}  // namespace

std::shared_ptr<const Product> ProductCache::get(const ProductShape& shape) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const Product> product = products_[shape].lock();
  if (!product) product = makeVnniProduct(shape);
  if (!product) product = makeDnnlProduct(shape);
  products_[shape] = product;
  return product;
}

PanelFilter::PanelFilter(const FilterShape& shape, Arithmetic arithmetic, ProductCache& products)
    : PackedFilter(shape),
      arithmetic(arithmetic),
      paddedInputs(roundUp(shape.inputs, kChannelBlock)),
      panelWidth(panelWidthFor(shape, arithmetic)),
      product_(products.get({arithmetic, paddedInputs, panelWidth, shape.taps, shape.dilation, shape.stride})),
      panelBytes_(product_->weightBytes()),
      size_(headerBytes() + panelCount() * panelBytes_),
      storage_(allocateLasting(size_)) {}

std::span<std::byte> PanelFilter::panel(int index) const {
  return bytes().subspan(headerBytes() + index * panelBytes_, panelBytes_);
}

int PanelFilter::inputBytes() const { return bytesOf(arithmetic); }

void PanelFilter::pack(const FilterWeights& weights, ThreadPool& pool) {
  const size_t depth = static_cast<size_t>(shape.inputs) * shape.taps, paddedDepth = paddedInputs * shape.taps;
  checkWeights(shape, weights);
  std::ranges::fill(bytes(), std::byte{0});
  std::ranges::copy(weights.bias, bias());
  if (scalesByChannel()) setInputScales(weights.ranges);

  pool.parallelFor(panelCount(), [&](int index) {
    const bool narrow = arithmetic == Arithmetic::kInt8;
    std::vector<int8_t> integers(narrow ? panelWidth * paddedDepth : 0);
    std::vector<float> floats(narrow ? 0 : panelWidth * paddedDepth);
    for (int column = 0, output = index * panelWidth; column < panelWidth && output < shape.outputs;
         ++column, ++output) {
      if (narrow) {
        quantize(output, weights, &integers[column * paddedDepth]);
      } else {
        std::copy_n(&weights.weights[output * depth], depth, &floats[column * paddedDepth]);
      }
    }
    product_->pack(narrow ? static_cast<void*>(integers.data()) : floats.data(), panel(index).data());
  });
}

// Zero is always one of the 256 levels, since padding must be exact.
void PanelFilter::setInputScales(const std::vector<ChannelRange>& ranges) {
  require(std::ssize(ranges) == shape.inputs, "an int8 convolution needs the range of each input");
  for (int input = 0; input < shape.inputs; ++input) {
    const float low = std::min(ranges[input].low, 0.f), high = std::max(ranges[input].high, 0.f);
    inverseSteps()[input] = 255 / std::max(high - low, 1e-6f);
    zeros()[input] = std::rint(-low * inverseSteps()[input]);
  }
}

void PanelFilter::quantize(int output, const FilterWeights& weights, int8_t* into) {
  const int depth = shape.inputs * shape.taps;
  std::vector<float> row(depth);
  std::copy_n(&weights.weights[static_cast<size_t>(output) * depth], depth, row.begin());
  if (scalesByChannel()) {
    for (int at = 0; at < depth; ++at) row[at] /= inverseSteps()[at / shape.taps];
  }

  float largest = 1e-30f;
  for (const float weight : row) largest = std::max(largest, std::abs(weight));
  const float step = largest / Processor::get().largestInt8Weight, inverse = 1 / step;
  int sum = 0;
  for (int at = 0; at < depth; ++at) sum += into[at] = static_cast<int8_t>(std::rint(row[at] * inverse));
  weightSteps()[output] = step;
  weightSums()[output] = static_cast<float>(sum);
  if (!scalesByChannel()) return;

  // The bias takes the zero points out again, and makes up for the rounding at each input's mean.
  double correction = 0;
  for (int at = 0; at < depth; ++at) {
    const int input = at / shape.taps;
    const double mean = weights.ranges[input].mean * inverseSteps()[input];
    correction += row[at] * mean - step * into[at] * (mean + zeros()[input]);
  }
  bias()[output] += static_cast<float>(correction);
}

}  // namespace syrinx::cpu
