#include "models/gtcrn/temporal_block.h"

#include <algorithm>
#include <array>

namespace syrinx::gtcrn {
namespace {

constexpr int kHalf = kChannels / 2, kSide = 3;
constexpr int kFrameValues = kNarrowBands * kChannels;
constexpr int kEncoderBlocks = 3;

// Node numbers, but for the dilation.
struct Layout {
  int dilation, expand, expandPrelu, depth, depthPrelu, contract, gru;
};
constexpr Layout kLayouts[] = {
    {1, 139, 140, 147, 148, 149, 153},       {2, 329, 330, 337, 338, 339, 343},
    {5, 519, 520, 527, 528, 529, 533},       {5, 1094, 1096, 1098, 1105, 1106, 1111},
    {2, 1331, 1333, 1335, 1342, 1343, 1348}, {1, 1568, 1570, 1572, 1579, 1580, 1585},
};

// The three convolutions, as plain ones with their norms folded in.
std::array<FilterWeights, 3> readConvolutions(const Loader& loader, int index) {
  const Layout& layout = kLayouts[index];
  if (index < kEncoderBlocks) {
    const auto read = [&](int number, const Shape& shape) {
      const std::string name = node("Conv", number);
      return FilterWeights{loader.read(name + ":1", shape), loader.read(name + ":2", {shape[0]})};
    };
    return {read(layout.expand, {kChannels, kSide * kHalf}), read(layout.depth, {kChannels, kSide, kSide}),
            read(layout.contract, {kHalf, kChannels})};
  }
  const std::string module = "decoder.de_convs." + std::to_string(index - kEncoderBlocks) + ".";
  FilterWeights depth =
      readTransposed(loader, layout.depth, module + "depth_bn", kChannels, kChannels, kSide * kSide, kChannels);
  for (auto square = depth.weights.begin(); square != depth.weights.end(); square += kSide * kSide) {
    std::reverse(square, square + kSide * kSide);
  }
  return {readTransposed(loader, layout.expand, module + "point_bn1", kSide * kHalf, kChannels, 1), depth,
          readTransposed(loader, layout.contract, module + "point_bn2", kChannels, kHalf, 1)};
}

// Moves each value to the even channel of its pair.
std::vector<float> toEven(const std::vector<float>& values) {
  std::vector<float> spread;
  for (const float value : values) spread.insert(spread.end(), {value, 0});
  return spread;
}

}  // namespace

TemporalBlock::TemporalBlock(Loader& loader, int index)
    : ops_(loader.ops()),
      dilation_(kLayouts[index].dilation),
      expandActivation_(loadPrelu(loader, kLayouts[index].expandPrelu)),
      depthActivation_(loadPrelu(loader, kLayouts[index].depthPrelu)),
      attention_(loader, {{kLayouts[index].gru, 0}}, kHalf) {
  const std::array<FilterWeights, 3> weights = readConvolutions(loader, index);
  const FilterWeights &expand = weights[0], &depth = weights[1], &contract = weights[2];
  // The reference lays each band beside its neighbours and then mixes them, which is one convolution.
  expand_ = ops_.prepare({kHalf, kChannels, kSide}, Arithmetic::kFp32, [&] { return expand; }, {});
  const auto depthWeight = [&](int output, int input, int tap) {
    return input % kChannels == output ? depth.weights[(output * kSide + input / kChannels) * kSide + tap] : 0;
  };
  depth_ = makeFilter(ops_, {kSide * kChannels, kChannels, kSide}, depthWeight, depth.bias);
  const auto contractWeight = [&](int output, int input, int) {
    return output % 2 == 0 ? contract.weights[output / 2 * kChannels + input] : 0;
  };
  contract_ = makeFilter(ops_, {kChannels, kChannels}, contractWeight, toEven(contract.bias));
  meanOverBands_ = makeFilter(ops_, {kFrameValues, kHalf}, [](int output, int input, int) {
    return input % kChannels == 2 * output ? 1.f / kNarrowBands : 0;
  });
  const int gru = kLayouts[index].gru;
  const std::vector<float> gate = toEven(loader.read(node("MatMul", gru + 3) + ":1", {kChannels, kHalf}));
  const auto gateWeight = [&](int output, int input, int) { return gate[input * kChannels + output % kChannels]; };
  gate_ = makeFilter(ops_, {kChannels, kFrameValues}, gateWeight,
                     toEven(loader.read(node("Add", gru + 4) + ":0", {kHalf})));
  bypass_ = makeFilter(ops_, {kHalf, kChannels}, [](int output, int input, int) { return output == 2 * input + 1; });
}

Tensor TemporalBlock::apply(const Tensor& x) const {
  Tensor hidden = ops_.convolveFused(inFrames(x.part(0, 2), kNarrowBands), expand_, {.after = expandActivation_});
  hidden = ops_.convolveFused(withEarlierFrames(hidden), depth_, {.after = depthActivation_});
  const Tensor frames = ops_.convolve(hidden, contract_).reshaped(kFrameValues);
  const Tensor energy = ops_.convolve(ops_.combine(frames, Combination::kMultiply, frames), meanOverBands_);
  const Tensor gated = ops_.combine(frames, Combination::kGate, ops_.convolve(attention_.apply(energy), gate_));
  return ops_.convolveFused(x.part(1, 2), bypass_, {.residual = gated.reshaped(kChannels)});
}

Tensor TemporalBlock::withEarlierFrames(const Tensor& x) const {
  const int gap = dilation_ * kNarrowBands;
  const Tensor padded = ops_.joinSequences({ops_.filled(2 * gap, kChannels, 0), x});
  const Span rows{0, x.rows()};
  return ops_.joinChannels({padded.sliceRows(rows), padded.sliceRows(rows.shifted(gap)), x}).withSequencesOf(x);
}

}  // namespace syrinx::gtcrn
