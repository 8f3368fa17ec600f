#include "models/whisper/layers.h"

namespace syrinx::whisper {

Filter loadProjections(Loader& loader, const std::string& block, const std::string& letters, int channels) {
  const FilterShape shape{channels, channels * static_cast<int>(letters.size())};
  return loader.filter(block + "." + letters, shape, Arithmetic::kInt8, [&] {
    FilterWeights stacked;
    for (const char letter : letters) {
      const std::string name = block + "." + letter + "_proj";
      append(stacked.weights, loader.read(name + ".weight", {channels, channels}));
      append(stacked.bias, letter == 'k' ? std::vector<float>(channels) : loader.read(name + ".bias", {channels}));
    }
    return stacked;
  });
}

AttentionBlock::AttentionBlock(Loader& loader, const std::string& name, const std::string& letters, int channels)
    : ops_(loader.ops()),
      norm_(loader.layerNorm(name + "_layer_norm", channels)),
      projections_(loadProjections(loader, name, letters, channels)),
      output_(loader.filter(name + ".out_proj", {channels, channels}, Arithmetic::kInt8)) {}

FeedForward::FeedForward(Loader& loader, const std::string& layer, int channels, int hiddenChannels,
                         Arithmetic contraction)
    : ops_(loader.ops()),
      norm_(loader.layerNorm(layer + ".final_layer_norm", channels)),
      expand_(loader.filter(layer + ".fc1", {channels, hiddenChannels}, Arithmetic::kInt8)),
      contract_(loader.filter(layer + ".fc2", {hiddenChannels, channels}, contraction)) {}

Tensor FeedForward::apply(const Tensor& x) const {
  const Tensor hidden = ops_.convolveFused(x, expand_, {.norm = &norm_, .after = {Activation::kErfGelu}});
  return ops_.convolveFused(hidden, contract_, {.residual = x});
}

}  // namespace syrinx::whisper
