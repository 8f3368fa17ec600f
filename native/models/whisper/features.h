#pragma once

#include "models/stft.h"

namespace syrinx::whisper {

// Log-mel frames, 100 a second: transformers' WhisperFeatureExtractor.
class Features {
 public:
  Features(Ops& ops, int melBins);

  // Multiplies the samples by `gain`, and adds silence up to the length of this many frames of the encoder.
  Tensor extract(std::span<const float> samples, float gain, int frames) const;

 private:
  Ops& ops_;
  Stft stft_;
  Filter mel_;
};

}  // namespace syrinx::whisper
