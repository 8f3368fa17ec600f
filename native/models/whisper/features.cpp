#include "models/whisper/features.h"

#include <algorithm>
#include <numbers>

#include "core/model.h"
#include "models/mel.h"
#include "models/whisper/config.h"

namespace syrinx::whisper {
namespace {

constexpr int kHop = 160;
constexpr int kFftSize = 400;
constexpr int kBins = roundUp(kFftSize / 2, 16);
constexpr float kLogGuard = 1e-10f;
constexpr float kDecade = std::numbers::ln10_v<float>;
constexpr float kRange = 8 * kDecade;

}  // namespace

Features::Features(Ops& ops, int melBins)
    : ops_(ops),
      stft_(ops, hannWindow(kFftSize, kFftSize), kFftSize, kHop, kBins),
      mel_(prepareMelBands(ops, kFftSize, kBins, melBins)) {}

Tensor Features::extract(std::span<const float> samples, float gain, int frames) const {
  std::vector<float> signal(stft_.samplesFor(frames * kRecognitionRate / kFramesPerSecond / kHop));
  float* const centred = signal.data() + kFftSize / 2;
  std::ranges::transform(samples, centred, [&](float sample) { return sample * gain; });
  std::reverse_copy(centred + 1, centred + 1 + kFftSize / 2, signal.begin());

  const auto [real, imaginary] = stft_.transform(ops_.upload(signal, kHop));
  const Tensor power = ops_.combine(real, Combination::kPower, imaginary);
  const Tensor mel = ops_.convolveFused(power, mel_, {.after = {Activation::kLog, kLogGuard}});

  const float floor = std::ranges::max(ops_.download(ops_.summarize(mel).sliceRow(kHighest))) - kRange;
  const auto everywhere = [&](float value) { return ops_.filled(1, mel.channels(), value); };
  const Tensor aboveFloor = ops_.pointwise(mel, {.activation = Activation::kLeakyRelu, .shift = everywhere(-floor)});
  constexpr float kScale = 1 / (4 * kDecade);
  return ops_.pointwise(aboveFloor, {.scale = everywhere(kScale), .shift = everywhere(floor * kScale + 1)});
}

}  // namespace syrinx::whisper
