#pragma once

#include <algorithm>
#include <vector>

#include "audio/recording.h"

// Telling sound from a channel's noise, by the powers of its frames.
namespace syrinx::audio {

constexpr float kSilence = 1e-10f;
// How far steady noise rises above its floor.
constexpr float kNoiseSwing = 3;

// Hiss that is muted part of the time is still hiss.
inline float noisePowerOf(std::vector<float> powers) {
  std::erase_if(powers, [](float power) { return power < kSilence; });
  return percentile(std::move(powers), 0.05f);
}

inline bool standsAboveNoise(float power, float noisePower) {
  constexpr float kFaintestSpeech = 1e-8f, kSpeechOverNoise = 10;
  return power >= std::max(kFaintestSpeech, kSpeechOverNoise * noisePower);
}

}  // namespace syrinx::audio
