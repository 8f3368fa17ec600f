#include "cpu/int16_filter.h"

#include <algorithm>
#include <cmath>

#include "core/shapes.h"
#include "cpu/kernels/kernels.h"
#include "cpu/memory.h"

namespace syrinx::cpu {
namespace {

constexpr int kWidestPanel = 32;
constexpr int kValuesPerTile = 12 << 10;
constexpr int kFewestTileRows = 8 * kInt16Pass;
constexpr int kWeightsPerTask = 128 << 10;

// A sum has 31 bits for an input's, a weight's and the number of products. This share rounds inputs and weights about
// equally, at 12 to 15 bits each in the layers of a vocoder.
int inputLimitFor(size_t depth) { return std::min<int>(INT16_MAX, (1 << 18) / std::sqrt(depth)); }

}  // namespace

// Output rows of one sequence.
struct Int16Filter::Tile {
  Span rows;
  Span input;     // What they see, padding included.
  Span sequence;  // Of the input.
};

bool Int16Filter::serves(const FilterShape& shape) {
  return Kernels::get().multiplyInt16 && shape.stride == 1 && shape.outputs % kWidestPanel == 0;
}

bool Int16Filter::fuses(const Fusion& fusion) {
  const Pointwise& before = fusion.before;
  const bool leaky = before.activation == Activation::kLeakyRelu && !before.scale && !before.shift;
  return !fusion.norm && (leaky || before.isIdentity());
}

Int16Filter::Int16Filter(const FilterShape& shape)
    : PackedFilter(shape),
      planes_(divideUp(shape.inputs, kPlaneChannels)),
      depth_(static_cast<size_t>(planes_) * kPlaneChannels * shape.taps),
      inputLimit_(inputLimitFor(depth_)),
      size_(shape.outputs * (2 * sizeof(float) + depth_ * sizeof(int16_t))),
      storage_(allocateLasting(size_)) {}

void Int16Filter::pack(const FilterWeights& weights, ThreadPool& pool) {
  checkWeights(shape, weights);
  std::ranges::fill(bytes(), std::byte{0});
  std::ranges::copy(weights.bias, bias());
  const size_t count = static_cast<size_t>(shape.inputs) * shape.taps;
  pool.parallelFor(shape.outputs / kWidestPanel, [&](int index) {
    for (int output = index * kWidestPanel; output < (index + 1) * kWidestPanel; ++output) {
      quantize(output, std::span(weights.weights).subspan(output * count, count));
    }
  });
}

// The finest step with which no input can overflow the sum.
void Int16Filter::quantize(int output, std::span<const float> weights) {
  double total = 0, largest = 1e-30;
  for (const float weight : weights) total += std::abs(weight), largest = std::max<double>(largest, std::abs(weight));
  const double budget = INT32_MAX / inputLimit_ - 0.5 * weights.size();  // Rounding adds up to half a step to each.
  steps()[output] = static_cast<float>(std::max(largest / (INT16_MAX - 1), total / budget));
  const float inverse = 1 / steps()[output];
  const int width = Kernels::get().int16PanelWidth, column = output % width;
  int16_t* const into = panel(output - column) + 2 * column;
  for (int input = 0; input < shape.inputs; ++input) {
    for (int tap = 0; tap < shape.taps; ++tap) {
      const int pair = ((input / kPlaneChannels * shape.taps + tap) * kPlaneChannels + input % kPlaneChannels) / 2;
      into[2 * pair * width + input % 2] =
          static_cast<int16_t>(std::lrint(weights[input * shape.taps + tap] * inverse));
    }
  }
}

void Int16Filter::convolve(ThreadPool& pool, const Tensor& x, const Fusion& fusion, const Tensor& y) const {
  const int mostRows = std::max(kFewestTileRows, kValuesPerTile / shape.inputs);
  std::vector<Tile> tiles;
  for (int index = 0; index < x.sequenceCount(); ++index) {
    const Span in = x.sequence(index), out = y.sequence(index);
    if (out.size() == 0) continue;
    const int size = roundUp(divideUp(out.size(), divideUp(out.size(), mostRows)), kInt16Pass);
    for (int begin = out.begin; begin < out.end; begin += size) {
      const Span rows = Span{begin, begin + size}.within(out);
      const int first = in.begin + begin - out.begin - shape.padding;
      tiles.push_back({rows, {first, first + rows.size() + shape.extent() - 1}, in});
    }
  }
  // Outputs are taken in groups whose weights stay in cache, and each group stages its tiles again.
  const int panels = shape.outputs / kWidestPanel, count = static_cast<int>(tiles.size());
  const int groups = std::min<int>(panels, 1 + (shape.outputs * depth_ - 1) / kWeightsPerTask);
  pool.parallelFor(groups * count, [&](int index) {
    const auto start = [&](int group) { return group * panels / groups * kWidestPanel; };
    run(tiles[index % count], {start(index / count), start(index / count + 1)}, x, fusion, y);
  });
}

void Int16Filter::run(const Tile& tile, Span outputs, const Tensor& x, const Fusion& fusion, const Tensor& y) const {
  const Kernels& kernels = Kernels::get();
  const int rows = roundUp(tile.rows.size(), kInt16Pass) + shape.extent() - 1;
  const Planes planes{reinterpret_cast<int16_t*>(threadScratch(planes_ * rows * kPlaneChannels / 2)), planes_, rows};
  const Span present = tile.input.within(tile.sequence), staged = present.shifted(-tile.input.begin).within({0, rows});
  for (int plane = 0; plane < planes_; ++plane) {
    std::fill(planes.row(plane, 0), planes.row(plane, staged.begin), 0);
    std::fill(planes.row(plane, staged.end), planes.row(plane, rows), 0);
  }
  const float slope = fusion.before.isIdentity() ? 1 : fusion.before.constant;
  const float step =
      present.size() > 0 ? kernels.toInt16(Block::of(x, present), slope, inputLimit_, planes, staged.begin) : 0;
  for (int first = outputs.begin; first < outputs.end; first += kernels.int16PanelWidth) {
    const Span channels{first, first + kernels.int16PanelWidth};
    const Block residual = Block::of(fusion.residual ? fusion.residual : y, tile.rows, channels);
    kernels.multiplyInt16({planes, step, shape.taps, shape.dilation, panel(first), steps() + first, bias() + first,
                           fusion.residual ? &residual : nullptr, fusion.gain},
                          Block::of(y, tile.rows, channels));
  }
  const Block out = Block::of(y, tile.rows, outputs);
  if (!fusion.after.isIdentity()) kernels.pointwise(out, fusion.after, out);
}

}  // namespace syrinx::cpu
