#include "models/parakeet/features.h"

#include <algorithm>
#include <cmath>

#include "models/mel.h"
#include "models/parakeet/config.h"

namespace syrinx::parakeet {
namespace {

constexpr int kWindow = 400;
constexpr int kFftSize = 512;
constexpr int kBins = kFftSize / 2;  // No mel band has weight at the Nyquist frequency.
constexpr float kPreemphasis = 0.97f;
constexpr float kLogGuard = 0x1p-24f;
constexpr float kVarianceGuard = 1e-10f;

}  // namespace

Features::Features(Ops& ops, int melBins)
    : ops_(ops),
      stft_(ops, hannWindow(kWindow, kWindow - 1), kFftSize, kHop, kBins),
      mel_(prepareMelBands(ops, kFftSize, kBins, melBins)) {}

Tensor Features::extract(std::span<const float> samples) const {
  const int frames = static_cast<int>(samples.size()) / kHop;
  std::vector<float> signal(stft_.samplesFor(frames));
  float* const centred = signal.data() + kWindow / 2;
  const size_t count = std::min(samples.size(), signal.size() - kWindow / 2);
  centred[0] = samples[0];
  for (size_t at = 1; at < count; ++at) centred[at] = samples[at] - kPreemphasis * samples[at - 1];

  const auto [real, imaginary] = stft_.transform(ops_.upload(signal, kHop));
  const Tensor power = ops_.combine(real, Combination::kPower, imaginary);
  const Tensor mel = ops_.convolveFused(power, mel_, {.after = {Activation::kLog, kLogGuard}});
  // The reference divides by the unbiased deviation.
  const Tensor gain = ops_.filled(1, mel.channels(), std::sqrt((frames - 1.f) / frames));
  const Tensor bias = ops_.filled(1, mel.channels(), 0);
  return ops_.pointwise(mel, ops_.standardize(ops_.summarize(mel), gain, bias, kVarianceGuard));
}

}  // namespace syrinx::parakeet
