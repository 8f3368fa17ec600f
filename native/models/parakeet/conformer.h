#pragma once

#include "models/loader.h"
#include "models/parakeet/config.h"

namespace syrinx::parakeet {

// One layer of the encoder: transformers' ParakeetEncoderBlock.
class ConformerLayer {
 public:
  // `positions` is from loadPositionBasis.
  ConformerLayer(Loader& loader, const Config& config, int index, const Filter& positions);

  // Takes a batch.
  Tensor apply(const Tensor& x) const;

 private:
  struct FeedForward {
    LayerNorm norm;
    Filter expand, contract;
  };

  static FeedForward loadFeedForward(Loader& loader, const Config& config, const std::string& layer, int which);
  void loadAttention(Loader& loader, const Config& config, const std::string& layer, const Filter& positions);
  void loadConvolution(Loader& loader, const Config& config, const std::string& layer);

  Tensor feedForward(const Tensor& x, const FeedForward& weights) const;
  Tensor attend(const Tensor& x) const;
  Tensor convolve(const Tensor& x) const;

  Ops& ops_;
  int heads_;
  Arithmetic attentionArithmetic_;
  FeedForward first_, second_;
  LayerNorm attentionNorm_, convolutionNorm_, outputNorm_;
  Filter queriesKeysValues_, attentionOutput_;
  RelativePositions positions_;
  Filter gates_, convolutionOutput_;
  Depthwise depthwise_;
};

// The sinusoids of every distance between two frames, as a linear layer with an output for each distance.
Filter loadPositionBasis(Loader& loader, const Config& config);

}  // namespace syrinx::parakeet
