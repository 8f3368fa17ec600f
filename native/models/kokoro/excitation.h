#pragma once

#include <array>

#include "models/loader.h"
#include "models/stft.h"

namespace syrinx::kokoro {

constexpr int kSamplesPerFrame = 300;
constexpr int kHop = 5;
constexpr int kWindow = 20;
constexpr int kBins = kWindow / 2 + 1;
// Spectra are two groups of this many channels, of which the first kBins count, so that they fill whole vectors.
constexpr int kPaddedBins = 16;

// The harmonic source that guides the vocoder: sines at multiples of the pitch, mixed and taken to a spectrum.
class Excitation {
 public:
  static constexpr int kHarmonics = 9;

  // Phases at the middle of each frame of one sentence, from which any part of it can be drawn.
  struct Track {
    std::array<std::vector<float>, kHarmonics> phases;
    std::vector<float> voicing;  // 1 or 0.
  };

  explicit Excitation(Loader& loader);

  static Track follow(std::span<const float> pitch);
  // Magnitudes, then angles. Row r is centred on sample r · kHop.
  Tensor spectrum(const Track& track, Span rows) const;

 private:
  Ops& ops_;
  Filter mix_;
  Stft stft_;
  Pointwise realFloor_, imaginaryFloor_;
};

}  // namespace syrinx::kokoro
