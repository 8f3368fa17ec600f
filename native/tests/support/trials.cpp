#include "tests/support/trials.h"

#include <cmath>
#include <numeric>

#include "tests/support/reference_ops.h"

namespace syrinx {

int Maker::channelCount() { return coin() ? between(1, 150) : oneOf({1, 2, 3, 15, 16, 17, 32, 48, 64, 65, 128, 257}); }

std::vector<int> Maker::lengths() {
  std::vector<int> lengths(oneOf({1, 1, 2, 4}));
  for (int& length : lengths) length = between(1, oneOf({2, 6, 50, 200}));
  return lengths;
}

Tensor Maker::place(const std::vector<float>& values, int channels) {
  const Tensor dense = ops.upload(values, channels);
  if (coin()) return dense;
  const int margin = between(1, 19);
  const Tensor view = ops.filled(dense.rows() + 2, channels + 2 * margin, NAN)
                          .sliceRows({1, dense.rows() + 1})
                          .sliceChannels({margin, margin + channels});
  ops.copy(dense, view);
  return view;
}

Tensor Maker::tensor(int rows, int channels, float low, float high) {
  return place(reals(rows * channels, low, high), channels);
}

Tensor Maker::batch(const std::vector<int>& lengths, int channels, float low, float high) {
  return tensor(std::accumulate(lengths.begin(), lengths.end(), 0), channels, low, high).withSequences(lengths);
}

Pointwise Maker::pointwise(Activation activation, int channels) {
  Pointwise function{activation, coin() ? 0 : real(0, 0.3f)};
  if (coin()) function.scale = tensor(1, channels, 0.4f, 0.8f);
  if (coin()) function.shift = tensor(1, channels, 0, 0.2f);
  if (activation == Activation::kSnake) {
    std::vector<float> alpha = reals(channels, 0.2f, 3);
    for (int channel = 0; channel < channels; ++channel) alpha.push_back(1 / alpha[channel]);
    function.alpha = place(alpha, channels);
  }
  return function;
}

LayerNorm Maker::norm(int channels) {
  return {tensor(1, channels, -0.4f, 0.4f), tensor(1, channels, -0.1f, 0.1f), coin() ? 1e-3f : 0.1f};
}

FilterShape Maker::filterShape() {
  FilterShape shape{channelCount(), channelCount(), oneOf({1, 1, 1, 2, 3, 5, 7, 12})};
  if (shape.taps > 1) {
    shape.dilation = oneOf({1, 1, 3, 5});
    shape.stride = oneOf({1, 1, 2, 6});
  }
  shape.padding = coin() ? (shape.extent() - 1) / 2 : between(0, shape.extent());
  return shape;
}

Filter Maker::filter(const FilterShape& shape, Arithmetic arithmetic, float reach, const CacheEntry& cached) {
  const float largest = 1 / std::sqrt(static_cast<float>(shape.inputs * shape.taps));
  FilterWeights weights{reals(shape.outputs * shape.inputs * shape.taps, -largest, largest)};
  if (coin()) weights.bias = reals(shape.outputs, -0.5f, 0.5f);
  weights.ranges.assign(shape.inputs, {-reach, reach, 0});
  return ops.prepare(
      shape, arithmetic, [&] { return weights; }, cached);
}

Values::Values(Ops& ops, const Tensor& x) : channels(x.channels()), data(ops.download(x)) {
  for (int index = 0; index < x.sequenceCount(); ++index) lengths.push_back(x.sequence(index).size());
}

void checkClose(const Values& actual, const Values& expected, double tolerance) {
  REQUIRE(actual.channels == expected.channels);
  REQUIRE(actual.lengths == expected.lengths);
  for (size_t at = 0; at < expected.data.size(); ++at) {
    const double got = actual.data[at], wanted = expected.data[at];
    if (std::abs(got - wanted) <= tolerance * std::max(1.0, std::abs(wanted))) continue;
    FAIL("row " << at / actual.channels << ", channel " << at % actual.channels << " of " << actual.channels << " is "
                << got << ", not " << wanted << ": off by " << got - wanted << " with a tolerance of " << tolerance);
  }
}

Values runOn(Ops& ops, const Random& random, const Trial& trial) {
  Maker make(ops, random);
  Tensor result;
  ops.runStep([&] { result = trial(make); });
  return {ops, result};
}

void checkAgainstReference(const Random& random, double tolerance, const Trial& trial) {
  checkClose(runOn(testedOps(), random, trial), runOn(referenceOps(), random, trial), tolerance);
}

void checkAgainstReference(int seeds, double tolerance, const Trial& trial) {
  forSeeds(seeds, [&](Random& random) { checkAgainstReference(random, tolerance, trial); });
}

}  // namespace syrinx
