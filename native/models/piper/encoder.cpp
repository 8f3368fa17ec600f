#include "models/piper/encoder.h"

#include <cmath>

namespace syrinx::piper {
namespace {

// Durations are rounded up to whole frames, so any coarser arithmetic would now and then move a sound.
constexpr Arithmetic kArithmetic = Arithmetic::kFp32;

const std::string kModule = "enc_p.encoder.";

}  // namespace

Encoder::Encoder(const Export& file) : ops_(file.ops()), projection_(file.filter("enc_p.proj", kArithmetic)) {
  const Tensor table = file.tokenEmbeddings();
  const int channels = table.channels();
  embeddings_ = ops_.pointwise(table, {.scale = ops_.filled(1, channels, std::sqrt(static_cast<float>(channels)))});
  for (int index = 0; file.has(numbered(kModule + "attn_layers", index) + ".conv_o"); ++index) {
    layers_.push_back(loadLayer(file, index, channels));
  }
}

Encoder::Layer Encoder::loadLayer(const Export& file, int index, int channels) {
  const std::string attention = numbered(kModule + "attn_layers", index),
                    feed = numbered(kModule + "ffn_layers", index);
  const auto stacked = [&] {
    FilterWeights all;
    for (const char* name : {".conv_q", ".conv_k", ".conv_v"}) {
      const FilterWeights one = file.read(attention + name);
      append(all.weights, one.weights);
      append(all.bias, one.bias);
    }
    return all;
  };
  return {file.loader().filter(attention, {channels, 3 * channels}, kArithmetic, stacked),
          file.filter(attention + ".conv_o", kArithmetic),
          file.filter(feed + ".conv_1", kArithmetic),
          file.filter(feed + ".conv_2", kArithmetic),
          {file.table(attention + ".emb_rel_k"), file.table(attention + ".emb_rel_v")},
          file.norm(numbered(kModule + "norm_layers_1", index), channels),
          file.norm(numbered(kModule + "norm_layers_2", index), channels)};
}

Encoder::Encoding Encoder::encode(std::span<const int> tokens) const {
  Tensor x = ops_.gather(embeddings_, tokens);
  for (const Layer& layer : layers_) {
    const Tensor all = ops_.convolve(x, layer.queriesKeysValues);
    const Tensor attended = ops_.attendNearby(all.part(0, 3), all.part(1, 3), all.part(2, 3), layer.positions);
    x = ops_.layerNorm(ops_.convolveFused(attended, layer.mix, {.residual = x}), layer.attentionNorm);
    const Tensor wide = ops_.convolve(x, layer.widen);
    x = ops_.convolveFused(wide, layer.narrow, {.before = {Activation::kLeakyRelu}, .residual = x});
    x = ops_.layerNorm(x, layer.feedNorm);
  }
  const Tensor both = ops_.convolve(x, projection_);
  return {x, both.part(0, 2), both.part(1, 2)};
}

}  // namespace syrinx::piper
