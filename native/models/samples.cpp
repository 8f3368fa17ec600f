#include "models/samples.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/require.h"

namespace syrinx {

float peakOf(std::span<const float> samples) {
  constexpr float kLoudest = 1e6f;
  // Without their signs, floats are ordered as their bits are, with NaN on top. Integers also let this loop vectorise.
  int32_t bits = 0;
  for (const float sample : samples) bits = std::max(bits, std::bit_cast<int32_t>(sample) & INT32_MAX);
  const float peak = std::bit_cast<float>(bits);
  require(peak <= kLoudest, "samples must be numbers of about -1 to 1");
  return peak;
}

}  // namespace syrinx
