#include "models/kokoro/albert.h"

namespace syrinx::kokoro {
namespace {

constexpr int kEmbedding = 128;
constexpr int kHidden = 768;
constexpr int kExpanded = 2048;
constexpr int kHeads = 12;
constexpr int kRepeats = 12;  // Of the one layer.
constexpr float kEpsilon = 1e-12f;

const std::string kLayerNode = "/encoder/bert/encoder/albert_layer_groups.0/albert_layers.0/";
const std::string kLayerModule = "encoder.bert.encoder.albert_layer_groups.0.albert_layers.0.";

LinearName inLayer(const std::string& name) { return {kLayerNode + name, kLayerModule + name}; }
LinearName inAttention(const std::string& name) {
  return {kLayerNode + "attention/" + name, kLayerModule + "attention." + name};
}

}  // namespace

Albert::Albert(Loader& loader) : ops_(loader.ops()) {
  const std::string embeddings = "encoder.bert.embeddings.";
  symbols_ = loader.tensor(embeddings + "word_embeddings.weight", kSymbols, kEmbedding);
  positions_ = loader.tensor(embeddings + "position_embeddings.weight", kMostPositions, kEmbedding);
  segment_.shift = loader.tensor(embeddings + "token_type_embeddings.weight", 2, kEmbedding).sliceRow(0);
  embeddingNorm_ = loader.layerNorm(embeddings + "LayerNorm", kEmbedding, kEpsilon);
  attentionNorm_ = loader.layerNorm(kLayerModule + "attention.LayerNorm", kHidden, kEpsilon);
  outputNorm_ = loader.layerNorm(kLayerModule + "full_layer_layer_norm", kHidden, kEpsilon);

  // Durations are rounded from these, so anything narrower than fp32 changes the rhythm.
  const auto linear = [&](const std::vector<LinearName>& names, int inputs, int outputs) {
    return loadLinear(loader, names, inputs, outputs, Arithmetic::kFp32);
  };
  widen_ = linear(
      {{"/encoder/bert/encoder/embedding_hidden_mapping_in", "encoder.bert.encoder.embedding_hidden_mapping_in"}},
      kEmbedding, kHidden);
  queriesKeysValues_ = linear({inAttention("query"), inAttention("key"), inAttention("value")}, kHidden, kHidden);
  attentionOutput_ = linear({inAttention("dense")}, kHidden, kHidden);
  expand_ = linear({inLayer("ffn")}, kHidden, kExpanded);
  contract_ = linear({inLayer("ffn_output")}, kExpanded, kHidden);
  narrow_ = linear({{"/encoder/bert_encoder", "encoder.bert_encoder"}}, kHidden, kChannels);
}

Tensor Albert::encode(std::span<const int> phonemes) const {
  const Tensor symbols = ops_.pointwise(ops_.gather(symbols_, phonemes), segment_);
  const Tensor placed = ops_.combine(symbols, Combination::kAdd, positions_.sliceRows({0, symbols.rows()}));
  Tensor x = ops_.convolveFused(placed, widen_, {.norm = &embeddingNorm_});
  for (int repeat = 0; repeat < kRepeats; ++repeat) x = applyLayer(x);
  return ops_.convolve(x, narrow_);
}

Tensor Albert::applyLayer(const Tensor& x) const {
  const Tensor stacked = ops_.convolve(x, queriesKeysValues_);
  const Tensor mixed = ops_.attend(stacked.part(0, 3), stacked.part(1, 3), stacked.part(2, 3), kHeads, nullptr);
  const Tensor attended = ops_.layerNorm(ops_.convolveFused(mixed, attentionOutput_, {.residual = x}), attentionNorm_);
  const Tensor expanded = ops_.convolveFused(attended, expand_, {.after = {Activation::kGelu}});
  return ops_.layerNorm(ops_.convolveFused(expanded, contract_, {.residual = attended}), outputNorm_);
}

}  // namespace syrinx::kokoro
