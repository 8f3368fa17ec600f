#include "models/parakeet/pauses.h"

#include <algorithm>
#include <limits>
#include <numbers>

#include "models/parakeet/config.h"

namespace syrinx::parakeet {
namespace {

constexpr int kBands = 8;
constexpr float kAboveFloor = 6;    // dB. Steady noise stays within a few.
constexpr float kBelowSpeech = 25;  // dB.
// Frames kept round any sound. With less than half a second after it, the model takes full stops for commas.
constexpr int kBefore = 2, kAfter = 6;

float percentile(std::vector<float> values, int percent) {
  const auto wanted = values.begin() + (values.size() - 1) * percent / 100;
  std::nth_element(values.begin(), wanted, values.end());
  return *wanted;
}

}  // namespace

Pauses::Pauses(Ops& ops, int melBins) : ops_(ops) {
  const auto averages = [&] {
    const float decibels = 10 / std::numbers::ln10_v<float> * kBands / (melBins * kSubsampling);
    std::vector<float> weights(kBands * melBins * kSubsampling);
    for (int bin = 0; bin < melBins; ++bin) {
      std::fill_n(&weights[(bin * kBands / melBins * melBins + bin) * kSubsampling], kSubsampling, decibels);
    }
    return FilterWeights{weights};
  };
  const FilterShape shape{
      .inputs = melBins, .outputs = kBands, .taps = kSubsampling, .stride = kSubsampling, .padding = 0};
  bandLevels_ = ops.prepare(shape, Arithmetic::kFp32, averages, {});
}

std::vector<int> Pauses::soundingFrames(const Tensor& logMel) const {
  const std::vector<float> levels = ops_.download(ops_.convolve(logMel, bandLevels_));
  const int whole = static_cast<int>(levels.size()) / kBands, frames = divideUp(logMel.rows(), kSubsampling);
  if (whole == 0) return {0};

  std::vector<bool> sounding(whole);
  std::vector<float> band(whole), loudest(whole, std::numeric_limits<float>::lowest());
  for (int index = 0; index < kBands; ++index) {
    for (int frame = 0; frame < whole; ++frame) band[frame] = levels[frame * kBands + index];
    const float floor = percentile(band, 10);
    for (int frame = 0; frame < whole; ++frame) {
      if (band[frame] > floor + kAboveFloor) sounding[frame] = true;
      loudest[frame] = std::max(loudest[frame], band[frame]);
    }
  }
  const float speech = percentile(loudest, 95);

  std::vector<int> kept;
  for (int frame = 0; frame < whole; ++frame) {
    if (!sounding[frame] && loudest[frame] < speech - kBelowSpeech) continue;
    const Span near = Span{frame - kBefore, frame + 1 + kAfter}.within({kept.empty() ? 0 : kept.back() + 1, frames});
    for (int at = near.begin; at < near.end; ++at) kept.push_back(at);
  }
  return kept;
}

}  // namespace syrinx::parakeet
