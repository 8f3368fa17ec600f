#include <cmath>

#include "tests/support/scratch.h"
#include "tests/support/trials.h"

namespace syrinx {
namespace {

constexpr Arithmetic kArithmetics[] = {Arithmetic::kFp32, Arithmetic::kHalf, Arithmetic::kInt8, Arithmetic::kInt16,
                                       Arithmetic::kHalfOrInt16};

// How far rounding may move one product, as a share of the largest input times the largest weight.
double roundingOf(Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::kInt8) return 1.0 / 255 + 1.0 / 126;  // Half a step of 8-bit inputs and 7-bit weights.
  if (arithmetic == Arithmetic::kInt16) return 0x1p-9;  // In the widest layers, weights have as few as 10 bits.
  return arithmetic == Arithmetic::kFp32 ? kFp32Tolerance : 2 * 0x1p-8;
}

// For Maker::filter. The errors of n products, each within rounding · reach / √n, add up like noise, with a
// deviation of under a third of rounding · reach. So this is over six deviations.
double toleranceOf(Arithmetic arithmetic, double reach = 1) { return 2 * roundingOf(arithmetic) * reach; }

void forArithmetics(int seeds, const std::function<void(Random&, Arithmetic)>& trial) {
  for (const Arithmetic arithmetic : kArithmetics) {
    CAPTURE(arithmetic);
    forSeeds(seeds, [&](Random& random) { trial(random, arithmetic); });
  }
}

TEST_CASE("convolution matches the reference") {
  forArithmetics(50, [](Random& random, Arithmetic arithmetic) {
    checkAgainstReference(random, toleranceOf(arithmetic), [&](Maker& make) {
      const FilterShape shape = make.filterShape();
      const Filter filter = make.filter(shape, arithmetic);
      return make.ops.convolve(make.batch(make.lengths(), shape.inputs), filter);
    });
  });
}

TEST_CASE("every number of rows works, up to several tiles") {
  forArithmetics(1, [](Random& random, Arithmetic arithmetic) {
    for (const int taps : {1, 3}) {
      CAPTURE(taps);
      checkAgainstReference(random, toleranceOf(arithmetic), [&](Maker& make) {
        const Filter filter = make.filter({32, 80, taps}, arithmetic);
        const Tensor x = make.tensor(110, 32);
        std::vector<Tensor> results;
        for (int rows = 0; rows <= 110; ++rows) results.push_back(make.ops.convolve(x.sliceRows({0, rows}), filter));
        return make.ops.joinSequences(results);
      });
    }
  });
}

TEST_CASE("layers as wide as the models' match the reference") {
  forArithmetics(1, [](Random& random, Arithmetic arithmetic) {
    for (const FilterShape& shape : {FilterShape{4096, 192}, {1024, 640}, {1090, 130, 3}, {256, 256, 11, 5}}) {
      CAPTURE(shape.inputs);
      checkAgainstReference(random, toleranceOf(arithmetic), [&](Maker& make) {
        const Filter filter = make.filter(shape, arithmetic);
        return make.ops.convolve(make.batch({1, 20}, shape.inputs), filter);
      });
    }
  });
}

TEST_CASE("sums do not saturate when all inputs and weights are at their largest") {
  forArithmetics(1, [](Random& random, Arithmetic arithmetic) {
    for (const int taps : {1, 3}) {
      checkAgainstReference(random, roundingOf(arithmetic), [&](Maker& make) {
        constexpr int kInputs = 256, kOutputs = 64;
        FilterWeights weights{std::vector<float>(kOutputs / 2 * kInputs * taps, 1)};
        weights.weights.resize(kOutputs * kInputs * taps, -1);
        weights.ranges.assign(kInputs, {0, 1, 1});
        const Tensor x = make.ops.joinChannels({make.ops.filled(30, 1, 0), make.ops.filled(30, kInputs - 1, 1)});
        return make.ops.convolve(x,
                                 make.ops.prepare({kInputs, kOutputs, taps}, arithmetic, [&] { return weights; }, {}));
      });
    }
  });
}

// Few large weights among small ones, as in trained layers, which a back end may count in finer steps.
TEST_CASE("int8 sums do not overflow when the largest inputs meet any weights of one sign") {
  checkAgainstReference(30, toleranceOf(Arithmetic::kInt8), [](Maker& make) {
    const FilterShape shape{256, 48, make.oneOf({1, 3})};
    const int depth = shape.inputs * shape.taps, power = make.oneOf({1, 3, 9, 41});
    FilterWeights weights{make.reals(shape.outputs * depth, -1, 1)};
    for (float& weight : weights.weights) weight = std::pow(weight, power) / std::sqrt(depth);
    weights.ranges.assign(shape.inputs, {0, 1, 0.5f});
    std::vector<Tensor> worst;
    for (int output = 0; output < shape.outputs; ++output) {
      std::vector<float> rows;
      for (int tap = 0; tap < shape.taps; ++tap) {
        for (int input = 0; input < shape.inputs; ++input)
          rows.push_back((weights.weights[output * depth + input * shape.taps + tap] > 0) == output % 2);
      }
      worst.push_back(make.ops.upload(rows, shape.inputs));
    }
    const Filter filter = make.ops.prepare(shape, Arithmetic::kInt8, [&] { return weights; }, {});
    return make.ops.convolve(make.ops.joinSequences(worst), filter);
  });
}

TEST_CASE("an int8 linear layer is as precise on a quiet row as on a loud one, and takes a constant row") {
  checkAgainstReference(5, toleranceOf(Arithmetic::kInt8), [](Maker& make) {
    const FilterWeights weights{make.reals(64 * 64, -0.125f, 0.125f)};
    const Filter filter = make.ops.prepare({64, 64}, Arithmetic::kInt8, [&] { return weights; }, {});
    std::vector<Tensor> rows{make.ops.filled(1, 64, 0), make.ops.filled(1, 64, 0.7f)};
    std::vector<Tensor> undoing(2, make.ops.filled(1, 64, 1));
    for (const float level : {1e-4f, 1.f, 1e4f}) {
      rows.push_back(make.tensor(1, 64, -level, level));
      undoing.push_back(make.ops.filled(1, 64, 1 / level));
    }
    const Tensor y = make.ops.convolve(make.ops.joinSequences(rows), filter);
    return make.ops.combine(y, Combination::kMultiply, make.ops.joinSequences(undoing));
  });
}

TEST_CASE("an int8 convolution follows each channel's own range, lopsided or empty") {
  checkAgainstReference(10, toleranceOf(Arithmetic::kInt8), [](Maker& make) {
    const FilterShape shape{40, 70, 5};
    FilterWeights weights{make.reals(40 * 70 * 5, -0.07f, 0.07f)};
    std::vector<Tensor> channels;
    for (int input = 0; input < shape.inputs; ++input) {
      const float level = std::pow(10.f, make.between(-3, 3));
      const float low = input ? level * make.real(-1, 0.5f) : 0, high = input ? make.real(low, level) : 0;
      weights.ranges.push_back({low, high, (low + high) / 2});
      channels.push_back(make.tensor(60, 1, low, high));
      for (int at = 0; at < shape.outputs * shape.taps; ++at) {
        weights.weights[(at / shape.taps * shape.inputs + input) * shape.taps + at % shape.taps] /= level;
      }
    }
    const Filter filter = make.ops.prepare(shape, Arithmetic::kInt8, [&] { return weights; }, {});
    return make.ops.convolve(make.ops.joinChannels(channels), filter);
  });
}

TEST_CASE("int16 layers as in a vocoder match the reference, over many tiles and at any level") {
  checkAgainstReference(30, toleranceOf(Arithmetic::kInt16), [](Maker& make) {
    FilterShape shape = make.filterShape();
    shape.outputs = make.oneOf({32, 64}), shape.stride = 1;
    shape.inputs = make.oneOf({1, 32, 48});
    const float level = make.oneOf({0, 1, 1000}) * 1.f, largest = 1 / std::sqrt(1.f * shape.inputs * shape.taps);
    const FilterWeights weights{make.reals(shape.outputs * shape.inputs * shape.taps, -largest, largest)};
    const Filter filter = make.ops.prepare(shape, Arithmetic::kInt16, [&] { return weights; }, {});
    std::vector<int> lengths{make.between(1, 900), 0, make.between(1, 13)};
    const Tensor x = make.batch(lengths, shape.inputs, -level, level / 2);
    for (int& length : lengths) length = shape.outputRows(length);
    Fusion fusion{.before = {Activation::kLeakyRelu, make.real(0, 1)}, .gain = 1 / std::max(level, 1.f)};
    if (make.coin()) fusion.residual = make.batch(lengths, shape.outputs);
    return make.ops.convolveFused(x, filter, fusion);
  });
}

// Of what a norm and an activation make of values within ±1.
constexpr float kFusedReach = 3;

Tensor convolveWithFusion(Maker& make, Arithmetic arithmetic, bool composed) {
  // None of these has a slope above 2.
  const auto gentle = [&](int channels) {
    return make.coin() ? Pointwise{} : make.pointwise(static_cast<Activation>(make.between(0, 6)), channels);
  };
  const FilterShape shape = make.filterShape();
  const Filter filter = make.filter(shape, arithmetic, kFusedReach);
  std::vector<int> lengths = make.lengths();
  const Tensor x = make.batch(lengths, shape.inputs);
  const LayerNorm norm = make.norm(shape.inputs);
  Fusion fusion{make.coin() ? &norm : nullptr, gentle(shape.inputs), gentle(shape.outputs)};
  for (int& length : lengths) length = shape.outputRows(length);
  if (make.coin()) fusion.residual = make.batch(lengths, shape.outputs);
  if (make.coin()) fusion.gain = 0.5f;
  return composed ? make.ops.Ops::convolveFused(x, filter, fusion) : make.ops.convolveFused(x, filter, fusion);
}

TEST_CASE("a fused convolution matches the reference, and its own parts one after another") {
  forArithmetics(40, [](Random& random, Arithmetic arithmetic) {
    const Trial fused = [&](Maker& make) { return convolveWithFusion(make, arithmetic, false); };
    const Trial composed = [&](Maker& make) { return convolveWithFusion(make, arithmetic, true); };
    const double tolerance = toleranceOf(arithmetic, kFusedReach);
    checkAgainstReference(random, tolerance, fused);
    checkClose(runOn(testedOps(), random, fused), runOn(testedOps(), random, composed), kFp32Tolerance);
  });
}

TEST_CASE("a convolution gives each sequence of a batch what it gives that sequence alone") {
  forArithmetics(25, [](Random& random, Arithmetic arithmetic) {
    Maker make(testedOps(), random);
    const Filter filter = make.filter(make.filterShape(), arithmetic);
    const Tensor x = make.batch({make.between(1, 3), make.between(1, 120), 0, 1, 30}, filter->shape.inputs);
    std::vector<Tensor> alone;
    for (int index = 0; index < x.sequenceCount(); ++index) {
      alone.push_back(make.ops.convolve(x.sliceRows(x.sequence(index)), filter));
    }
    // In another order a sum may round to the next number of half precision.
    const double tolerance = kAddsInFixedOrder ? 0 : arithmetic == Arithmetic::kFp32 ? kFp32Tolerance : 0x1p-9;
    checkClose({make.ops, make.ops.convolve(x, filter)}, {make.ops, make.ops.joinSequences(alone)}, tolerance);
  });
}

TEST_CASE("a filter from the cache needs no weights and gives the same result") {
  forArithmetics(4, [](Random& random, Arithmetic arithmetic) {
    const Scratch scratch;
    const CacheEntry entry(scratch.path(), "layer", "1");
    Maker make(testedOps(), random);
    const FilterShape shape = make.filterShape();
    const Filter fresh = make.filter(shape, arithmetic, 1, entry);
    const Filter cached = make.ops.prepare(
        shape, arithmetic, [] { return FilterWeights{}; }, entry);
    const Tensor x = make.tensor(80, shape.inputs);
    checkClose({make.ops, make.ops.convolve(x, cached)}, {make.ops, make.ops.convolve(x, fresh)}, 0);
  });
}

TEST_CASE("depthwise filters match the reference, on one axis and on two") {
  checkAgainstReference(50, kFp32Tolerance, [](Maker& make) {
    const int channels = make.channelCount();
    const bool planar = make.coin();
    const int taps = planar ? make.oneOf({1, 3, 5}) : make.oneOf({1, 2, 3, 9, 31});
    const int widthTaps = planar ? make.oneOf({1, 3}) : 1, width = planar ? make.between(1, 9) : 1;
    const Depthwise filter{
        make.tensor(taps * widthTaps, channels), make.tensor(1, channels), taps, widthTaps, width, make.between(1, 3)};
    const int inputs = make.coin() ? channels : 1;
    const Tensor x = make.batch(make.lengths(), width * inputs);
    return make.ops.depthwise(x, filter, make.coin() ? make.pointwise(Activation::kSilu, channels) : Pointwise{});
  });
}

}  // namespace
}  // namespace syrinx
