#pragma once

#include "models/stft.h"

namespace syrinx::parakeet {

// transformers' ParakeetFeatureExtractor.
class Features {
 public:
  Features(Ops& ops, int melBins);

  // 100 frames a second. Takes at least two hops of samples.
  Tensor logMel(std::span<const float> samples) const;
  // Each bin, over the whole recording.
  Tensor normalize(const Tensor& mel) const;

 private:
  Ops& ops_;
  Stft stft_;
  Filter mel_;
};

}  // namespace syrinx::parakeet
