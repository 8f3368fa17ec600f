#include "models/kokoro/equalizer.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/require.h"

namespace syrinx::kokoro {
namespace {

// Bends what the gains have pushed towards full scale, which would otherwise clip.
float limit(float sample) {
  constexpr float kKnee = 0.7f, kRoom = 0.29f;
  const float excess = std::abs(sample) - kKnee;
  return excess <= 0 ? sample : std::copysign(kKnee + kRoom * std::tanh(excess / kRoom), sample);
}

}  // namespace

Equalizer::Equalizer(std::span<const float> gains) {
  if (gains.empty()) return;
  require(gains.size() >= 2 && gains.size() <= 257, "an equaliser must have 2 to 257 gains");
  const int reach = static_cast<int>(gains.size()) - 1;
  const double step = std::numbers::pi / reach;
  taps_.resize(2 * reach + 1);
  for (int bin = 0; bin <= reach; ++bin) {
    require(std::abs(gains[bin]) <= 60, "a gain must be between -60 and 60 dB");
    const double height = std::pow(10, gains[bin] / 20) / reach / (bin == 0 || bin == reach ? 2 : 1);
    for (int at = 0; at <= reach; ++at) taps_[reach + at] += static_cast<float>(height * std::cos(step * bin * at));
  }
  for (int at = 0; at <= reach; ++at) {
    taps_[reach + at] *= static_cast<float>(1 + std::cos(step * at)) / 2;
    taps_[reach - at] = taps_[reach + at];
  }
  held_.resize(reach);
}

std::vector<float> Equalizer::push(std::vector<float> samples, bool last) {
  if (taps_.empty()) return samples;
  held_.insert(held_.end(), samples.begin(), samples.end());
  if (last) held_.resize(held_.size() + taps_.size() / 2);
  samples.assign(std::max(held_.size() + 1, taps_.size()) - taps_.size(), 0);
  for (size_t tap = 0; tap < taps_.size(); ++tap) {
    const float weight = taps_[tap];
    for (size_t at = 0; at < samples.size(); ++at) samples[at] += weight * held_[at + tap];
  }
  held_.erase(held_.begin(), held_.begin() + samples.size());
  std::ranges::transform(samples, samples.begin(), limit);
  return samples;
}

}  // namespace syrinx::kokoro
