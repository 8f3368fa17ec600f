#pragma once

#include <span>

namespace syrinx {

// One step of 16-bit audio. Normalised, anything this quiet would only be rounding noise made loud.
constexpr float kSilence = 0x1p-15f;

// The largest magnitude. Throws unless all are numbers of a plausible size.
float peakOf(std::span<const float> samples);

// Models that normalise their input do not mind its level, until it nears their guards against dividing by zero.
constexpr float gainIfFaint(float peak) { return peak < 0.1f ? 0.1f / peak : 1; }

}  // namespace syrinx
