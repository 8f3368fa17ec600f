#pragma once

#include "models/gtcrn/layers.h"

namespace syrinx::gtcrn {

// GTConvBlock: half of the channels go through a causal convolution and a recurrent gate, and are then interleaved
// with the other half.
class TemporalBlock {
 public:
  // `index` counts the encoder's three blocks, and then the decoder's.
  TemporalBlock(Loader& loader, int index);

  Tensor apply(const Tensor& x) const;

 private:
  Tensor withEarlierFrames(const Tensor& x) const;

  Ops& ops_;
  int dilation_;
  Pointwise expandActivation_, depthActivation_;
  Grus attention_;
  Filter expand_, depth_, contract_, meanOverBands_, gate_, bypass_;
};

}  // namespace syrinx::gtcrn
