#pragma once

#include <span>

namespace syrinx::acoustics {

// What pitchOf takes, at kRecognitionRate.
constexpr int kPitchSamples = 720;

// In hertz, or 0 if the samples are not periodic. This is YIN (de Cheveigné and Kawahara, 2002).
float pitchOf(std::span<const float> samples);

}  // namespace syrinx::acoustics
