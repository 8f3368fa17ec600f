#pragma once

#include "models/kokoro/layers.h"

namespace syrinx::kokoro {

// PL-BERT: an ALBERT over phonemes, which gives each its context for the prosody.
class Albert {
 public:
  static constexpr int kMostPositions = 512;

  explicit Albert(Loader& loader);

  // kChannels for each phoneme.
  Tensor encode(std::span<const int> phonemes) const;

 private:
  Tensor applyLayer(const Tensor& x) const;

  Ops& ops_;
  Tensor symbols_, positions_;
  Pointwise segment_;
  LayerNorm embeddingNorm_, attentionNorm_, outputNorm_;
  Filter widen_, queriesKeysValues_, attentionOutput_, expand_, contract_, narrow_;
};

}  // namespace syrinx::kokoro
