#include "audio/container.h"

#include <cmath>

#include "audio/refusal.h"
#include "core/require.h"
#include "fuzz/fuzzer.h"

namespace syrinx {

// All that reads an upload before FFmpeg does.
void fuzz(std::string_view input) try {
  const auto container = audio::detectContainer(input);
  if (!container) return;
  const char* next = input.data();
  for (const auto& [bytes, lostSeconds] : audio::splitIntoParts(input, *container)) {
    require(std::isfinite(lostSeconds) && lostSeconds >= 0, "a loss must be a length of time");
    if (bytes.empty()) continue;
    require(bytes.data() >= next, "parts must come in order, and not overlap");
    next = bytes.data() + bytes.size();
    require(next <= input.data() + input.size(), "a part must lie within its file");
    const auto page = audio::findCutOggPage(bytes);
    require(!page || (page->start > 0 && page->start + page->size > bytes.size()), "a cut page must pass the end");
  }
} catch (const audio::Refusal&) {
}

}  // namespace syrinx
