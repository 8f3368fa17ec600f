#include "models/acoustics/pitch.h"

#include <algorithm>
#include <array>

#include "core/model.h"

namespace syrinx::acoustics {
namespace {

constexpr int kLags = 250;  // Down to 64 Hz, which leaves out mains hum.
constexpr int kShortestLag = kRecognitionRate / 500;
constexpr float kMostAperiodic = 0.3f;
// A dip this near to the deepest, at a shorter lag, is the true period, of which the deepest is a multiple.
constexpr float kNearlyAsDeep = 0.08f;

// From about 100 Hz to 1 kHz. Rumble below and hiss above would only hide the period.
std::array<float, kPitchSamples> bandOfPitch(std::span<const float> samples) {
  constexpr float kLow = 0.04f, kHigh = 0.33f;
  std::array<float, kPitchSamples> band;
  float rumble = samples[0], smooth = 0;
  for (int at = 0; at < kPitchSamples; ++at) {
    rumble += kLow * (samples[at] - rumble);
    band[at] = smooth += kHigh * (samples[at] - rumble - smooth);
  }
  return band;
}

}  // namespace

float pitchOf(std::span<const float> heard) {
  const std::array<float, kPitchSamples> samples = bandOfPitch(heard);
  std::array<float, kLags> difference{};
  for (int at = 0; at < kPitchSamples - kLags; ++at) {
    for (int lag = 0; lag < kLags; ++lag) {
      const float change = samples[at] - samples[at + lag];
      difference[lag] += change * change;
    }
  }
  float total = 0;
  for (int lag = 1; lag < kLags; ++lag) {
    total += difference[lag];
    difference[lag] = total > 0 ? difference[lag] * lag / total : 1;
  }
  const float deepest = *std::min_element(difference.begin() + kShortestLag, difference.end());
  if (deepest > kMostAperiodic) return 0;
  for (int lag = kShortestLag; lag + 1 < kLags; ++lag) {
    const float before = difference[lag - 1], own = difference[lag], after = difference[lag + 1];
    if (own > deepest + kNearlyAsDeep || own >= before || own > after) continue;
    return kRecognitionRate / (lag + (before - after) / (2 * (before - 2 * own + after)));
  }
  return 0;
}

}  // namespace syrinx::acoustics
