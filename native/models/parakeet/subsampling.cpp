#include "models/parakeet/subsampling.h"

#include <algorithm>

namespace syrinx::parakeet {
namespace {

const std::string kPrefix = "encoder.subsampling.";
constexpr int kWindow = 16;
const Pointwise kRelu{Activation::kLeakyRelu};

std::string layerName(int index) { return kPrefix + "layers." + std::to_string(index); }

Depthwise loadHalving(Loader& loader, int layer, int channels, int width) {
  const std::vector<float> weights = loader.read(layerName(layer) + ".weight", {channels, 3, 3});
  return {.weights = loader.ops().upload(transposed(weights, channels), channels),
          .bias = loader.tensor(layerName(layer) + ".bias", 1, channels),
          .taps = 3,
          .widthTaps = 3,
          .width = width,
          .stride = 2};
}

}  // namespace

Subsampling::Subsampling(Loader& loader, const Config& config)
    : ops_(loader.ops()), window_(kWindow * ops_.describe().breadth) {
  const int channels = config.subsamplingChannels;
  first_ = loadHalving(loader, 0, channels, config.melBins);
  int width = divideUp(config.melBins, 2);
  for (int layer = 2; Separable & stage : rest_) {
    stage.depthwise = loadHalving(loader, layer, channels, width);
    stage.pointwise = loader.filter(layerName(layer + 1), {channels, channels}, Arithmetic::kInt8);
    width = divideUp(width, 2);
    layer += 3;
  }
  const std::string name = kPrefix + "linear";
  projection_ = loader.filter(name, {width * channels, config.channels}, Arithmetic::kInt8, [&] {
    // The reference flattens channel by channel, and we position by position.
    const std::vector<float> published = loader.read(name + ".weight", {config.channels, channels * width});
    FilterWeights reordered{{}, loader.read(name + ".bias", {config.channels})};
    for (auto row = published.begin(); row != published.end(); row += channels * width) {
      append(reordered.weights, transposed({row, row + channels * width}, channels));
    }
    return reordered;
  });
}

// The first layer's output is 32 times its input, so this goes a window at a time to stay in cache.
Tensor Subsampling::apply(const Tensor& features) const {
  const int frames = divideUp(features.rows(), kSubsampling);
  const Tensor flat = ops_.allocate(frames, projection_->shape.inputs);
  for (int begin = 0; begin < frames; begin += window_) {
    const Span wanted{begin, std::min(begin + window_, frames)};
    const int first = std::max(begin - 1, 0);  // A frame also sees most of the one before it.
    const Span mel = Span{first * kSubsampling, wanted.end * kSubsampling}.within({0, features.rows()});
    ops_.copy(convolve(features.sliceRows(mel)).sliceRows(wanted.shifted(-first)), flat.sliceRows(wanted));
  }
  return ops_.convolve(flat, projection_);
}

Tensor Subsampling::convolve(const Tensor& features) const {
  Tensor x = ops_.depthwise(features, first_, kRelu);
  for (const Separable& stage : rest_) {
    x = ops_.depthwise(x, stage.depthwise, {});
    const Tensor positions = x.reshaped(stage.pointwise->shape.inputs);
    x = ops_.convolveFused(positions, stage.pointwise, {.after = kRelu}).reshaped(x.channels());
  }
  return x;
}

}  // namespace syrinx::parakeet
