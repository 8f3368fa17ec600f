#pragma once

#include "models/gtcrn/layers.h"
#include "models/stft.h"

namespace syrinx::gtcrn {

constexpr int kHop = 256;
// The lowest 65 bins as they are, and the rest in 64 bands of equal perceived width.
constexpr int kBands = 129;
// Magnitude, real part and imaginary part.
constexpr int kFeatures = 3;

// From samples to what the network hears, and from its mask back to samples.
class Spectra {
 public:
  explicit Spectra(Loader& loader);

  // The first and last hop of the signal only complete the frames at its ends.
  Stft::Spectrum analyze(const Tensor& signal) const { return stft_.transform(signal); }
  // A row for each band of each frame.
  Tensor features(const Stft::Spectrum& spectrum) const;
  // A row of `logits` holds a frame's complex mask, band by band, before its tanh. Gives the signal less its two ends.
  Tensor synthesize(const Stft::Spectrum& spectrum, const Tensor& logits) const;

 private:
  Ops& ops_;
  Stft stft_;
  Filter toBands_, toBins_, inverse_;
};

}  // namespace syrinx::gtcrn
