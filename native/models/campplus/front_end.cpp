#include "models/campplus/front_end.h"

#include "models/batch_norm.h"

namespace syrinx::campplus {
namespace {

constexpr int kChannels = 32, kSide = 3;
constexpr int kLastBands = kMelBands / 8;
const Pointwise kRelu{Activation::kLeakyRelu};

// The published weights are outputs × channels × bands × taps, and our inputs are bands × channels.
Filter loadBanded(Loader& loader, const std::string& name, const std::string& norm, const Shape& published,
                  const FilterShape& shape) {
  return loader.filter(name, shape, Arithmetic::kHalf, [&] {
    const std::vector<float> weights = loader.read(name + ".weight", published);
    const int bands = shape.inputs / kChannels;
    FilterWeights reordered;
    for (int output = 0; output < shape.outputs; ++output) {
      for (int input = 0; input < shape.inputs; ++input) {
        const int source = output * shape.inputs + input % kChannels * bands + input / kChannels;
        append(reordered.weights, std::span(weights).subspan(source * shape.taps, shape.taps));
      }
    }
    return BatchNorm(loader, norm, shape.outputs).after(std::move(reordered));
  });
}

// A 3 × 3 convolution is one along time, over three neighbouring bands.
Filter loadSquare(Loader& loader, const std::string& module, const std::string& number) {
  return loadBanded(loader, module + "conv" + number, module + "bn" + number, {kChannels, kChannels, kSide, kSide},
                    {kSide * kChannels, kChannels, kSide});
}

Depthwise loadFirst(Loader& loader) {
  const std::vector<float> published = loader.read("head.conv1.weight", {kChannels, kSide, kSide});
  const auto [weights, bias, ranges] = BatchNorm(loader, "head.bn1", kChannels).after({published});
  std::vector<float> timeFirst;
  for (auto square = weights.begin(); square != weights.end(); square += kSide * kSide) {
    append(timeFirst, transposed({square, square + kSide * kSide}, kSide));
  }
  return {loader.ops().upload(transposed(timeFirst, kChannels), kChannels), loader.ops().upload(bias, kChannels), kSide,
          kSide, kMelBands};
}

}  // namespace

FrontEnd::FrontEnd(Loader& loader)
    : ops_(loader.ops()),
      first_(loadFirst(loader)),
      last_(loadSquare(loader, "head.", "2")),
      merge_(loadBanded(loader, "xvector.tdnn.linear", "xvector.tdnn.nonlinear.batchnorm",
                        {kOutputs, kLastBands * kChannels, 5},
                        {.inputs = kLastBands * kChannels, .outputs = kOutputs, .taps = 5, .stride = 2})) {
  for (const std::string module : {"head.layer1.0.", "head.layer1.1.", "head.layer2.0.", "head.layer2.1."}) {
    blocks_.push_back({loadSquare(loader, module, "1"), loadSquare(loader, module, "2"), nullptr});
    if (!module.ends_with("0.")) continue;
    blocks_.back().shortcut = loadBanded(loader, module + "shortcut.0", module + "shortcut.1", {kChannels, kChannels},
                                         {kChannels, kChannels});
  }
}

Tensor FrontEnd::apply(const Tensor& features) const {
  const Tensor first = ops_.depthwise(features, first_, kRelu);
  Bands x, last;
  for (int band = 0; band < kMelBands; ++band) x.push_back(first.part(band, kMelBands));
  for (const Block& block : blocks_) x = apply(block, x);
  for (size_t band = 0; band < x.size(); band += 2) {
    last.push_back(ops_.convolveFused(around(x, band), last_, {.after = kRelu}));
  }
  return ops_.convolveFused(ops_.joinChannels(last), merge_, {.after = kRelu});
}

FrontEnd::Bands FrontEnd::apply(const Block& block, const Bands& x) const {
  const size_t stride = block.shortcut ? 2 : 1;
  Bands hidden, y;
  for (size_t band = 0; band < x.size(); band += stride) {
    hidden.push_back(ops_.convolveFused(around(x, band), block.first, {.after = kRelu}));
  }
  for (size_t band = 0; band < hidden.size(); ++band) {
    const Tensor shortcut = block.shortcut ? ops_.convolve(x[band * stride], block.shortcut) : x[band];
    y.push_back(ops_.pointwise(ops_.convolveFused(around(hidden, band), block.second, {.residual = shortcut}), kRelu));
  }
  return y;
}

Tensor FrontEnd::around(const Bands& x, size_t band) const {
  const auto at = [&](size_t index) { return index < x.size() ? x[index] : ops_.filled(x[0].rows(), kChannels, 0); };
  return ops_.joinChannels({at(band - 1), x[band], at(band + 1)});
}

}  // namespace syrinx::campplus
