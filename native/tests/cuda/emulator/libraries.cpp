#include "tests/cuda/emulator/libraries.h"

#include <dnnl.h>
#include <omp.h>

#include <algorithm>
#include <cmath>

#include "core/require.h"
#include "cuda/sizes.h"

namespace syrinx::cuda::emulator {
namespace {

void requireAligned(const Operand& operand) {
  require(reinterpret_cast<uintptr_t>(operand.data) % kAlignment == 0 && operand.stride % kSide == 0 &&
              operand.batchStride % kSide == 0,
          "the libraries' operands must be aligned");
}

// One of a batch, dense and in fp32.
std::vector<float> read(const Operand& operand, bool half, int64_t batch, int rows, int columns) {
  requireAligned(operand);
  require(operand.stride >= columns, "an operand's rows must not overlap");
  std::vector<float> values(static_cast<size_t>(rows) * columns);
  for (int64_t row = 0; row < rows; ++row) {
    const int64_t first = batch * operand.batchStride + row * operand.stride;
    half ? std::copy_n(static_cast<const _Float16*>(operand.data) + first, columns, &values[row * columns])
         : std::copy_n(static_cast<const float*>(operand.data) + first, columns, &values[row * columns]);
  }
  return values;
}

void multiply(const float* x, int64_t xStride, const float* weights, int64_t weightStride, bool byInput, float* y,
              int64_t yStride, int rows, int inputs, int outputs, bool accumulates) {
  omp_set_num_threads(1);
  require(dnnl_sgemm('N', byInput ? 'N' : 'T', rows, outputs, inputs, 1, x, xStride, weights, weightStride, accumulates,
                     y, yStride) == dnnl_success,
          "a product's sizes must fit together");
}

}  // namespace

void run(const Product& p) {
  requireAligned(p.y);
  const int weightRows = p.byInput ? p.inputs : p.outputs, weightColumns = p.byInput ? p.outputs : p.inputs;
  for (int batch = 0; batch < p.batches; ++batch) {
    multiply(read(p.x, p.half, batch, p.rows, p.inputs).data(), p.inputs,
             read(p.weights, p.half, batch, weightRows, weightColumns).data(), weightColumns, p.byInput,
             static_cast<float*>(p.y.data) + batch * p.y.batchStride, p.y.stride, p.rows, p.inputs, p.outputs,
             p.accumulates);
  }
}

void run(const Convolution& convolution) {
  const auto [rows, inputs, outputs, taps, dilation, stride] = convolution.shape;
  requireAligned({convolution.y, outputs});
  const auto x = read({convolution.x, inputs}, true, 0, convolution.shape.inputRows(), inputs);
  const auto weights = read({convolution.weights, taps * inputs}, true, 0, outputs, taps * inputs);
  std::vector<float> sums(static_cast<size_t>(rows) * outputs);
  for (int tap = 0; tap < taps; ++tap) {
    multiply(&x[tap * dilation * inputs], stride * inputs, &weights[tap * inputs], taps * inputs, false, sums.data(),
             outputs, rows, inputs, outputs, true);
  }
  std::ranges::transform(sums, static_cast<_Float16*>(convolution.y), [](float sum) { return _Float16(sum); });
}

void run(const Attention& attention) {
  const auto [rows, sequences, heads, depth] = attention.shape;
  const int64_t stride = sequences * heads * depth;
  for (int pair = 0; pair < sequences * heads; ++pair) {
    const int length = static_cast<const int*>(attention.lengths)[pair / heads];
    require(0 < length && length <= rows, "a sequence must fit its rows");
    const auto head = [&](void* stack) { return read({stack, stride, depth}, true, pair, length, depth); };
    std::vector<float> scores(length * length), mixed(rows * depth, NAN);
    multiply(head(attention.queries).data(), depth, head(attention.keys).data(), depth, false, scores.data(), length,
             length, depth, length, false);
    for (int query = 0; query < length; ++query) {
      const std::span row = std::span(scores).subspan(query * length, length);
      const float peak = std::ranges::max(row);
      float sum = 0;
      for (float& score : row) sum += score = std::exp(score - peak);
      for (float& score : row) score = _Float16(score) / sum;
    }
    multiply(scores.data(), length, head(attention.values).data(), depth, true, mixed.data(), depth, length, length,
             depth, false);
    for (int at = 0; at < rows * depth; ++at) {
      static_cast<_Float16*>(attention.y)[at / depth * stride + pair * depth + at % depth] = _Float16(mixed[at]);
    }
  }
}

}  // namespace syrinx::cuda::emulator
