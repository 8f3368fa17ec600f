#include "models/campplus/features.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/model.h"

namespace syrinx::campplus {
namespace {

constexpr int kFftSize = 512, kBins = kFftSize / 2;
constexpr float kPreemphasis = 0.97f;
constexpr float kFloor = std::numeric_limits<float>::epsilon();

std::vector<float> poveyWindow() {
  std::vector<float> window = hannWindow(Features::kWindow, Features::kWindow - 1);
  for (float& height : window) height = std::pow(height, 0.85f);
  return window;
}

// Triangles of equal height on the mel axis. The bias, a ReLU and the logarithm's constant together make the floor.
FilterWeights melBands() {
  const auto toMel = [](double hertz) { return std::log1p(hertz / 700); };
  const double lowest = toMel(20), spacing = (toMel(kRecognitionRate / 2.0) - lowest) / (kMelBands + 1);
  FilterWeights bands{{}, std::vector<float>(kMelBands, -kFloor)};
  for (int band = 0; band < kMelBands; ++band) {
    for (int bin = 0; bin < kBins; ++bin) {
      const double place = (toMel(1.0 * bin * kRecognitionRate / kFftSize) - lowest) / spacing;
      bands.weights.push_back(static_cast<float>(std::max(1 - std::abs(place - band - 1), 0.0)));
    }
  }
  return bands;
}

}  // namespace

// Each frame loses its own mean, so the transform is given them laid end to end.
Features::Features(Ops& ops)
    : ops_(ops),
      stft_(ops, poveyWindow(), kFftSize, kWindow, kBins),
      mel_(ops.prepare({kBins, kMelBands}, Arithmetic::kFp32, melBands, {})) {}

Tensor Features::extract(std::span<const float> samples, float gain) const {
  const size_t count = (samples.size() - kWindow) / kHop + 1;
  std::vector<float> frames(count * kWindow);
  for (size_t frame = 0; frame < count; ++frame) {
    const float* const in = &samples[frame * kHop];
    const float offset = (1 - kPreemphasis) * std::reduce(in, in + kWindow) / kWindow;
    for (int at = 1; at < kWindow; ++at) {  // The window is zero at the first sample.
      frames[frame * kWindow + at] = gain * (in[at] - kPreemphasis * in[at - 1] - offset);
    }
  }
  const auto [real, imaginary] = stft_.transform(ops_.upload(frames, kWindow));
  const Tensor power = ops_.combine(real, Combination::kPower, imaginary);
  const Tensor aboveFloor = ops_.convolveFused(power, mel_, {.after = {Activation::kLeakyRelu}});
  const Tensor logs = ops_.pointwise(aboveFloor, {Activation::kLog, kFloor});
  const Tensor mean = ops_.summarize(logs).sliceRow(kMean);
  return ops_.pointwise(logs, {.shift = ops_.combine(ops_.filled(1, kMelBands, 0), Combination::kSubtract, mean)});
}

}  // namespace syrinx::campplus
