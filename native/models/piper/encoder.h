#pragma once

#include "models/piper/export.h"

namespace syrinx::piper {

// A transformer over the tokens, which gives each a distribution of sounds.
class Encoder {
 public:
  // Each has a row for each token.
  struct Encoding {
    Tensor hidden;
    Tensor means;
    Tensor logDeviations;
  };

  explicit Encoder(const Export& file);

  int tokenCount() const { return embeddings_.rows(); }
  Encoding encode(std::span<const int> tokens) const;

 private:
  struct Layer {
    Filter queriesKeysValues, mix, widen, narrow;
    NearbyPositions positions;
    LayerNorm attentionNorm, feedNorm;
  };

  static Layer loadLayer(const Export& file, int index, int channels);

  Ops& ops_;
  Tensor embeddings_;
  std::vector<Layer> layers_;
  Filter projection_;
};

}  // namespace syrinx::piper
