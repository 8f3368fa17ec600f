#include "core/cancellation.h"
#include "tests/support/trials.h"

#define CHECK_REFUSED(...) CHECK_THROWS_AS((__VA_ARGS__), std::invalid_argument)

namespace syrinx {
namespace {

Tensor ones(int rows, int channels) { return testedOps().filled(rows, channels, 1); }

TEST_CASE("views must lie within their tensor") {
  const Tensor x = ones(4, 6);
  CHECK_REFUSED(x.sliceRows({2, 5}));
  CHECK_REFUSED(x.sliceRows({3, 2}));
  CHECK_REFUSED(x.sliceRow(-1));
  CHECK_REFUSED(x.sliceChannels({0, 7}));
  CHECK_REFUSED(x.reshaped(5));
  CHECK_REFUSED(x.part(0, 2).reshaped(6));
  CHECK_REFUSED(x.withSequences({1, 2}));
  CHECK_REFUSED(x.withSequences({5, -1}));
  CHECK_REFUSED(x.withSequencesOf(ones(3, 6)));
}

TEST_CASE("element-wise ops refuse shapes that do not match") {
  Ops& ops = testedOps();
  const Tensor x = ones(4, 6);
  CHECK_REFUSED(ops.allocate(-1, 6));
  CHECK_REFUSED(ops.upload(std::vector<float>(7), 2));
  CHECK_REFUSED(ops.copy(x, ones(4, 5)));
  CHECK_REFUSED(ops.gather(x, std::vector{4}));
  CHECK_REFUSED(ops.gather(x, std::vector{-1}));
  CHECK_REFUSED(ops.combine(x, Combination::kAdd, ones(3, 6)));
  CHECK_REFUSED(ops.combine(x, Combination::kAdd, {}));
  CHECK_REFUSED(ops.pointwise(x, {.scale = ones(1, 5)}));
  CHECK_REFUSED(ops.pointwise(x, {.shift = ones(2, 6)}));
  CHECK_REFUSED(ops.pointwise(x, {Activation::kSnake}));
  CHECK_REFUSED(ops.layerNorm(x, {ones(1, 6), ones(1, 5)}));
  CHECK_REFUSED(ops.summarize(x.withSequences({2, 2})));
  CHECK_REFUSED(ops.summarize(ones(0, 6)));
  CHECK_REFUSED(ops.choose(x.sliceChannels({0, 0})));
  CHECK_REFUSED(ops.joinChannels({x, ones(3, 6)}));
  CHECK_REFUSED(ops.joinSequences({x, ones(4, 5)}));
  CHECK_REFUSED(ops.joinSequences({}));
}

TEST_CASE("filters refuse shapes that do not match") {
  Ops& ops = testedOps();
  const auto prepare = [&](FilterShape shape, size_t weights, size_t biases = 0) {
    const FilterWeights values{std::vector<float>(weights), std::vector<float>(biases)};
    return ops.prepare(shape, Arithmetic::kFp32, [&] { return values; }, {});
  };
  CHECK_REFUSED(prepare({0, 2}, 0));
  CHECK_REFUSED(prepare({.inputs = 6, .outputs = 2, .taps = 3, .stride = 0}, 36));
  CHECK_REFUSED(prepare({.inputs = 6, .outputs = 2, .padding = -1}, 12));
  CHECK_REFUSED(prepare({6, 2}, 11));
  CHECK_REFUSED(prepare({6, 2}, 12, 3));

  const Tensor x = ones(4, 6);
  const Filter filter = prepare({6, 2}, 12);
  const LayerNorm narrow{ones(1, 2), ones(1, 2)};
  CHECK_REFUSED(ops.convolve(ones(4, 5), filter));
  CHECK_REFUSED(ops.convolveFused(x, filter, {.norm = &narrow}));
  CHECK_REFUSED(ops.convolveFused(x, filter, {.before = {.scale = ones(1, 2)}}));
  CHECK_REFUSED(ops.convolveFused(x, filter, {.after = {.scale = ones(1, 6)}}));
  CHECK_REFUSED(ops.convolveFused(x, filter, {.residual = ones(3, 2)}));
  CHECK_REFUSED(ops.depthwise(x, {ones(3, 5), ones(1, 5), 3}, {}));
  CHECK_REFUSED(ops.depthwise(x, {ones(2, 6), ones(1, 6), 3}, {}));
  CHECK_REFUSED(ops.depthwise(x, {ones(3, 6), {}, 3}, {}));
}

TEST_CASE("attention and LSTMs refuse shapes that do not match") {
  Ops& ops = testedOps();
  const Tensor x = ones(4, 32), bias = ones(1, 32);
  const RelativePositions tooNear{ones(32, 5), bias, bias}, tooNarrow{ones(16, 7), bias, bias};
  CHECK_REFUSED(ops.attend(x, ones(3, 32), x, 2, nullptr));
  CHECK_REFUSED(ops.attend(x, x, ones(4, 16), 2, nullptr));
  CHECK_REFUSED(ops.attend(x, x, x, 0, nullptr));
  CHECK_REFUSED(ops.attend(x, x, x, 3, nullptr));
  CHECK_REFUSED(ops.attend(x, x, x, 2, &tooNear));
  CHECK_REFUSED(ops.attend(x, x, x, 2, &tooNarrow));
  CHECK_REFUSED(ops.lstmCell(x, ones(4, 7)));
  CHECK_REFUSED(ops.lstmCell(x, ones(3, 8)));
  CHECK_REFUSED(ops.recur(x, ones(8, 15)));
  CHECK_REFUSED(ops.recur(x, ones(6, 12)));
}

TEST_CASE("ops stop when their work is cancelled") {
  Maker make(testedOps(), Random(1));
  const Tensor x = ones(100, 32), recurrent = ones(8, 16);
  const Filter filter = make.filter({32, 32}, Arithmetic::kFp32);
  const std::atomic<bool> cancelled = true;
  const CancellationScope scope(&cancelled);
  CHECK_THROWS_AS(make.ops.convolve(x, filter), Cancelled);
  CHECK_THROWS_AS(make.ops.attend(x, x, x, 2, nullptr), Cancelled);
  CHECK_THROWS_AS(make.ops.recur(x, recurrent), Cancelled);
}

}  // namespace
}  // namespace syrinx
