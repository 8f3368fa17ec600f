#include "models/whisper/encoder.h"

namespace syrinx::whisper {

Encoder::Encoder(Loader& loader, const Config& config)
    : ops_(loader.ops()), heads_(config.encoder.heads), attentionArithmetic_(loader.allowing(Arithmetic::kHalf)) {
  const int channels = config.channels;
  widen_ = loader.filter("model.encoder.conv1", {config.melBins, channels, 3}, Arithmetic::kHalf);
  halve_ = loader.filter("model.encoder.conv2", {.inputs = channels, .outputs = channels, .taps = 3, .stride = 2},
                         Arithmetic::kHalf);
  positions_ = loader.tensor("model.encoder.embed_positions.weight", kFrames, channels);
  norm_ = loader.layerNorm("model.encoder.layer_norm", channels);
  for (int index = 0; index < config.encoder.layers; ++index) {
    const std::string name = "model.encoder.layers." + std::to_string(index);
    // In the early layers a few hidden channels dwarf the rest, which 8 bits for a whole row would round away.
    const Arithmetic contraction = 2 * index < config.encoder.layers ? Arithmetic::kInt16 : Arithmetic::kInt8;
    layers_.push_back({{loader, name + ".self_attn", "qkv", channels},
                       {loader, name, channels, config.encoder.feedForwardChannels, contraction}});
    loader.report((index + 1.0) / (config.encoder.layers + config.decoder.layers));
  }
}

Tensor Encoder::embed(const Tensor& features) const {
  const Fusion activated{.after = {Activation::kErfGelu}};
  const Tensor frames = ops_.convolveFused(ops_.convolveFused(features, widen_, activated), halve_, activated);
  return ops_.combine(frames, Combination::kAdd, positions_.sliceRows({0, frames.rows()}));
}

Tensor Encoder::applyLayer(int index, const Tensor& x) const {
  const Layer& layer = layers_[index];
  const Tensor stacked = layer.attention.project(x);
  const Tensor mixed =
      ops_.attend(stacked.part(0, 3), stacked.part(1, 3), stacked.part(2, 3), heads_, nullptr, attentionArithmetic_);
  return layer.feedForward.apply(layer.attention.add(mixed, x));
}

}  // namespace syrinx::whisper
