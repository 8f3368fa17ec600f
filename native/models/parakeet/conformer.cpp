#include "models/parakeet/conformer.h"

#include <cmath>

#include "core/model.h"

namespace syrinx::parakeet {
namespace {

constexpr int kReach = kMostSeconds * kRecognitionRate / kSamplesPerFrame - 1;
constexpr float kBatchNormEpsilon = 1e-5f;

// A linear layer without a bias, made of the named ones stacked.
Filter loadLinear(Loader& loader, const std::vector<std::string>& names, int inputs, int outputs, float factor = 1) {
  const FilterShape shape{inputs, outputs * static_cast<int>(names.size())};
  return loader.filter(names[0], shape, Arithmetic::kInt8, [&] {
    FilterWeights stacked;
    for (const std::string& name : names) append(stacked.weights, loader.read(name + ".weight", {outputs, inputs}));
    for (float& weight : stacked.weights) weight *= factor;
    return stacked;
  });
}

}  // namespace

Filter loadPositionBasis(Loader& loader, const Config& config) {
  return loader.filter("position-basis", {config.channels, 2 * kReach + 1}, Arithmetic::kFp32, [&] {
    FilterWeights basis;
    for (int position = kReach; position >= -kReach; --position) {
      for (int channel = 0; channel < config.channels; channel += 2) {
        const double angle = position * std::pow(10000.0, -static_cast<double>(channel) / config.channels);
        basis.weights.push_back(static_cast<float>(std::sin(angle)));
        basis.weights.push_back(static_cast<float>(std::cos(angle)));
      }
    }
    return basis;
  });
}

ConformerLayer::ConformerLayer(Loader& loader, const Config& config, int index, const Filter& positions)
    : ops_(loader.ops()), heads_(config.heads), attentionArithmetic_(loader.allowing(Arithmetic::kHalf)) {
  const std::string layer = "encoder.layers." + std::to_string(index) + ".";
  first_ = loadFeedForward(loader, config, layer, 1);
  loadAttention(loader, config, layer, positions);
  loadConvolution(loader, config, layer);
  second_ = loadFeedForward(loader, config, layer, 2);
  outputNorm_ = loader.layerNorm(layer + "norm_out", config.channels);
}

ConformerLayer::FeedForward ConformerLayer::loadFeedForward(Loader& loader, const Config& config,
                                                            const std::string& layer, int which) {
  const std::string name = "feed_forward" + std::to_string(which);
  // Each of the two adds half of its output.
  return {loader.layerNorm(layer + "norm_" + name, config.channels),
          loadLinear(loader, {layer + name + ".linear1"}, config.channels, config.feedForwardChannels),
          loadLinear(loader, {layer + name + ".linear2"}, config.feedForwardChannels, config.channels, 0.5f)};
}

void ConformerLayer::loadAttention(Loader& loader, const Config& config, const std::string& layer,
                                   const Filter& positions) {
  const std::string name = layer + "self_attn.";
  const int channels = config.channels, distances = positions->shape.outputs;
  attentionNorm_ = loader.layerNorm(layer + "norm_self_att", channels);
  queriesKeysValues_ = loadLinear(loader, {name + "q_proj", name + "k_proj", name + "v_proj"}, channels, channels);
  attentionOutput_ = loadLinear(loader, {name + "o_proj"}, channels, channels);

  // The positions' keys depend on no input, so they take the place of their projection.
  const std::vector<float> keys = loader.derive(name + "relative_keys", channels * distances, [&] {
    return ops_.download(ops_.convolve(loader.tensor(name + "relative_k_proj.weight", channels, channels), positions));
  });
  const auto bias = [&](const char* which) { return loader.tensor(name + which, heads_, channels / heads_); };
  positions_ = {ops_.upload(keys, distances), bias("bias_u").reshaped(channels), bias("bias_v").reshaped(channels)};
}

void ConformerLayer::loadConvolution(Loader& loader, const Config& config, const std::string& layer) {
  const std::string name = layer + "conv.";
  const int channels = config.channels, taps = config.convolutionTaps;
  convolutionNorm_ = loader.layerNorm(layer + "norm_conv", channels);
  gates_ = loadLinear(loader, {name + "pointwise_conv1"}, channels, 2 * channels);
  convolutionOutput_ = loadLinear(loader, {name + "pointwise_conv2"}, channels, channels);

  // The batch norm is folded into the filter before it.
  const auto norm = [&](const char* part) { return loader.read(name + "norm." + part, {channels}); };
  const std::vector<float> gain = norm("weight"), mean = norm("running_mean"), variance = norm("running_var");
  std::vector<float> bias = norm("bias"), weights = loader.read(name + "depthwise_conv.weight", {channels, taps});
  for (int channel = 0; channel < channels; ++channel) {
    const float scale = gain[channel] / std::sqrt(variance[channel] + kBatchNormEpsilon);
    bias[channel] -= mean[channel] * scale;
    for (int tap = 0; tap < taps; ++tap) weights[channel * taps + tap] *= scale;
  }
  depthwise_ = {ops_.upload(transposed(weights, channels), channels), ops_.upload(bias, channels), taps};
}

Tensor ConformerLayer::apply(const Tensor& x) const {
  return ops_.layerNorm(feedForward(convolve(attend(feedForward(x, first_))), second_), outputNorm_);
}

Tensor ConformerLayer::feedForward(const Tensor& x, const FeedForward& weights) const {
  const Tensor hidden = ops_.convolveFused(x, weights.expand, {.norm = &weights.norm, .after = {Activation::kSilu}});
  return ops_.convolveFused(hidden, weights.contract, {.residual = x});
}

Tensor ConformerLayer::attend(const Tensor& x) const {
  const Tensor stacked = ops_.convolveFused(x, queriesKeysValues_, {.norm = &attentionNorm_});
  const Tensor mixed = ops_.attend(stacked.part(0, 3), stacked.part(1, 3), stacked.part(2, 3), heads_, &positions_,
                                   attentionArithmetic_);
  return ops_.convolveFused(mixed, attentionOutput_, {.residual = x});
}

Tensor ConformerLayer::convolve(const Tensor& x) const {
  const Tensor gates = ops_.convolveFused(x, gates_, {.norm = &convolutionNorm_});
  const Tensor gated = ops_.combine(gates.part(0, 2), Combination::kGate, gates.part(1, 2));
  const Tensor filtered = ops_.depthwise(gated, depthwise_, {Activation::kSilu});
  return ops_.convolveFused(filtered, convolutionOutput_, {.residual = x});
}

}  // namespace syrinx::parakeet
