#pragma once

#include "models/stft.h"

namespace syrinx::parakeet {

// Log-mel frames, 100 a second, with each bin normalised over the recording: transformers' ParakeetFeatureExtractor.
class Features {
 public:
  Features(Ops& ops, int melBins);

  // Takes at least two hops of samples.
  Tensor extract(std::span<const float> samples) const;

 private:
  Ops& ops_;
  Stft stft_;
  Filter mel_;
};

}  // namespace syrinx::parakeet
