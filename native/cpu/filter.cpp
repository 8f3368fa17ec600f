#include "cpu/filter.h"

#include <algorithm>
#include <cmath>

#include "core/require.h"
#include "core/shapes.h"
#include "cpu/memory.h"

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
    const Span outputs = Span{0, panelWidth}.shifted(index * panelWidth).within({0, shape.outputs});
    std::vector<float> floats(panelWidth * paddedDepth);
    for (int column = 0; column < outputs.size(); ++column)
      std::copy_n(&weights.weights[(outputs.begin + column) * depth], depth, &floats[column * paddedDepth]);
    if (arithmetic != Arithmetic::kInt8) return product_->pack(floats.data(), panel(index).data());
    product_->pack(quantize(outputs, std::move(floats), weights.ranges).data(), panel(index).data());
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

std::vector<int8_t> PanelFilter::quantize(Span outputs, std::vector<float> panel,
                                          const std::vector<ChannelRange>& ranges) {
  const int depth = shape.inputs * shape.taps;
  const size_t paddedDepth = paddedInputs * shape.taps;
  for (int column = 0; scalesByChannel() && column < outputs.size(); ++column) {
    for (int at = 0; at < depth; ++at) panel[column * paddedDepth + at] /= inverseSteps()[at / shape.taps];
  }
  const std::vector<float> steps = product_->stepsFor(panel);
  std::vector<int8_t> integers(panel.size());
  for (int column = 0, output = outputs.begin; output < outputs.end; ++column, ++output) {
    const float *const row = &panel[column * paddedDepth], step = steps[column], inverse = 1 / step;
    int8_t* const into = &integers[column * paddedDepth];
    int sum = 0;
    for (int at = 0; at < depth; ++at) sum += into[at] = static_cast<int8_t>(std::rint(row[at] * inverse));
    weightSteps()[output] = step;
    weightSums()[output] = static_cast<float>(sum);
    if (!scalesByChannel()) continue;

    // The bias takes the zero points out again, and makes up for the rounding at each input's mean.
    double correction = 0;
    for (int at = 0; at < depth; ++at) {
      const int input = at / shape.taps;
      const double mean = ranges[input].mean * inverseSteps()[input];
      correction += row[at] * mean - step * into[at] * (mean + zeros()[input]);
    }
    bias()[output] += static_cast<float>(correction);
  }
  return integers;
}

}  // namespace syrinx::cpu
