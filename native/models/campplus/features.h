#pragma once

#include "models/stft.h"

namespace syrinx::campplus {

constexpr int kMelBands = 80;

// Kaldi's filter bank with its default options and no dither, less each band's mean.
class Features {
 public:
  static constexpr int kWindow = 400, kHop = 160;

  explicit Features(Ops& ops);

  // Takes at least one window of samples, and multiplies them by `gain` first.
  Tensor extract(std::span<const float> samples, float gain) const;

 private:
  Ops& ops_;
  Stft stft_;
  Filter mel_;
};

}  // namespace syrinx::campplus
