#pragma once

#include <span>

namespace syrinx {

// One step of 16-bit audio. Normalised, anything this quiet would only be rounding noise made loud.
constexpr float kSilence = 0x1p-15f;

// The largest magnitude. Throws unless all are numbers of a plausible size.
float peakOf(std::span<const float> samples);

}  // namespace syrinx
