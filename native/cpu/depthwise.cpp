#include "cpu/depthwise.h"

#include <array>

#include "core/require.h"
#include "cpu/kernels/kernels.h"
#include "cpu/rows.h"

namespace syrinx::cpu {
namespace {

constexpr int kMostTaps = 32;

// One output row, centred on a row of one input sequence.
void filterRow(Block x, int centre, const Depthwise& filter, Block positions) {
  const Kernels& kernels = Kernels::get();
  const int inputChannels = x.channels / filter.width;
  const Block weights = Block::of(filter.weights, {0, filter.weights.rows()});
  std::array<const float*, kMostTaps> inputs, factors;
  std::array<float, kMostTaps> scalars;
  for (int position = 0; position < positions.rows; ++position) {
    int terms = 0;
    for (int tap = 0, index = 0; tap < filter.taps; ++tap) {
      const int row = centre + tap - filter.taps / 2;
      for (int widthTap = 0; widthTap < filter.widthTaps; ++widthTap, ++index) {
        const int column = position * filter.stride + widthTap - filter.widthTaps / 2;
        scalars[index] = 0;
        if (row < 0 || row >= x.rows || column < 0 || column >= filter.width) continue;
        inputs[terms] = x.row(row) + column * inputChannels;
        scalars[index] = *inputs[terms];
        factors[terms++] = weights.row(index);
      }
    }
    float* const out = positions.row(position);
    if (inputChannels == 1) {
      kernels.mixRows(scalars.data(), weights, filter.bias.row(0), out);
    } else {
      kernels.sumProducts(inputs.data(), factors.data(), terms, inputChannels, filter.bias.row(0), out);
    }
  }
}

}  // namespace

void convolveDepthwise(ThreadPool& pool, const Tensor& x, const Depthwise& filter, const Pointwise& after,
                       const Tensor& y) {
  require(filter.weights.rows() <= kMostTaps, "a depthwise filter has too many taps");
  const int channels = filter.weights.channels();
  for (int index = 0; index < x.sequenceCount(); ++index) {
    const Block in = Block::of(x, x.sequence(index)), out = Block::of(y, y.sequence(index));
    forEachRows(pool, out.rows, out.channels, [&](Span rows) {
      for (int row = rows.begin; row < rows.end; ++row) {
        const Block positions{out.row(row), out.channels / channels, channels};
        filterRow(in, row * filter.stride, filter, positions);
        if (!after.isIdentity()) Kernels::get().pointwise(positions, after, positions);
      }
    });
  }
}

}  // namespace syrinx::cpu
