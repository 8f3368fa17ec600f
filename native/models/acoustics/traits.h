#pragma once

#include <vector>

namespace syrinx::acoustics {

constexpr int kFramesPerSecond = 100;
constexpr int kBins = 129;  // From 0 to 8 kHz.

struct Frame {
  float pitch;               // Hertz, or 0.
  std::vector<float> power;  // kBins.
};

// Sums up a speaker, in the order that src/voices/acoustics.ts reads: seconds of speech, seconds of voice, the median
// pitch, the distance between its quartiles in octaves, syllables a second, the level in dB, and the long-term
// spectrum in dB. Pauses and steady noise count for nothing. Without voice, all are 0.
std::vector<float> traitsOf(const std::vector<Frame>& frames);

}  // namespace syrinx::acoustics
