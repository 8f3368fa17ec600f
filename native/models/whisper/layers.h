#pragma once

#include "models/loader.h"

// The parts that the encoder and the decoder share.
namespace syrinx::whisper {

// Several of an attention block's projections side by side, named by their letters: "qkv" gives all three.
Filter loadProjections(Loader& loader, const std::string& block, const std::string& letters, int channels);

// What surrounds an attention op: the norm and projections before it, and the projection and residual after it.
class AttentionBlock {
 public:
  AttentionBlock(Loader& loader, const std::string& name, const std::string& letters, int channels);

  Tensor project(const Tensor& x) const { return ops_.convolveFused(x, projections_, {.norm = &norm_}); }
  Tensor add(const Tensor& mixed, const Tensor& x) const { return ops_.convolveFused(mixed, output_, {.residual = x}); }

 private:
  Ops& ops_;
  LayerNorm norm_;
  Filter projections_, output_;
};

class FeedForward {
 public:
  FeedForward(Loader& loader, const std::string& layer, int channels, int hiddenChannels,
              Arithmetic contraction = Arithmetic::kInt8);

  Tensor apply(const Tensor& x) const;

 private:
  Ops& ops_;
  LayerNorm norm_;
  Filter expand_, contract_;
};

}  // namespace syrinx::whisper
