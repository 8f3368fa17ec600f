#pragma once

#include "models/whisper/config.h"
#include "models/whisper/layers.h"

namespace syrinx::whisper {

class Encoder {
 public:
  Encoder(Loader& loader, const Config& config);

  // From one window's features to half as many rows.
  Tensor embed(const Tensor& features) const;
  // Takes a batch of windows.
  Tensor applyLayer(int index, const Tensor& x) const;
  Tensor finish(const Tensor& x) const { return ops_.layerNorm(x, norm_); }

 private:
  struct Layer {
    AttentionBlock attention;
    FeedForward feedForward;
  };

  Ops& ops_;
  int heads_;
  Arithmetic attentionArithmetic_;
  Filter widen_, halve_;
  Tensor positions_;
  LayerNorm norm_;
  std::vector<Layer> layers_;
};

}  // namespace syrinx::whisper
