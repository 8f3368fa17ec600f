#include "audio/decode.h"

#include <algorithm>
#include <cmath>

#include "audio/refusal.h"
#include "core/require.h"
#include "fuzz/fuzzer.h"

namespace syrinx {

// An upload's whole way to samples. Only our own code guides the fuzzer: FFmpeg is the system's build.
void fuzz(std::string_view input) try {
  constexpr double kMaxSeconds = 3;
  const auto container = audio::detectContainer(input);
  if (!container) return;
  audio::Decoded decoded = audio::decode(input, *container, kMaxSeconds, true, [] {});
  require(decoded.seconds > 0 && decoded.seconds < kMaxSeconds + 1, "the length must be within the limit");
  require(std::isfinite(decoded.lostSeconds) && decoded.lostSeconds >= decoded.cutSeconds && decoded.cutSeconds >= 0,
          "a loss must be a length of time");
  for (const audio::Recording& party : decoded.parties) {
    require(party.size() == decoded.recording.size(), "a party must be as long as the mix");
  }
  decoded.recording.drain([](std::span<const float> values) {
    require(std::ranges::all_of(values, [](float value) { return std::abs(value) <= 1; }),
            "samples must lie within -1 to 1");
  });
} catch (const audio::Refusal&) {
}

}  // namespace syrinx
