#pragma once

#include "models/stft.h"

namespace syrinx::whisper {

// A whole window of log-mel frames, 100 a second: transformers' WhisperFeatureExtractor.
class Features {
 public:
  Features(Ops& ops, int melBins);

  // Takes at most a window of samples, and multiplies them by `gain`.
  Tensor extract(std::span<const float> samples, float gain) const;

 private:
  Ops& ops_;
  Stft stft_;
  Filter mel_;
};

}  // namespace syrinx::whisper
