#include "core/weight_cache.h"

#include <algorithm>
#include <array>

#include "core/file.h"
#include "core/require.h"
#include "fuzz/fuzzer.h"
#include "tests/support/scratch.h"

namespace syrinx {

// The input is a change to a sound entry: its new length, and then bits to flip. Whatever it is, the weights are right.
void fuzz(std::string_view input) {
  if (input.empty()) return;
  static const Scratch scratch;
  const CacheEntry entry(scratch.path(), "layer", "1");
  const auto fetchesRightWeights = [&] {
    std::array<std::byte, 32> weights{};
    entry.fetch(weights, [&] { weights.fill(std::byte{7}); });
    return std::ranges::count(weights, std::byte{7}) == std::ssize(weights);
  };
  require(fetchesRightWeights(), "a mended entry must give the right weights");

  std::string stored = File(scratch.path() / "layer").readAll();
  stored.resize(static_cast<uint8_t>(input[0]));
  for (size_t at = 0; at < std::min(stored.size(), input.size() - 1); ++at) stored[at] ^= input[at + 1];
  scratch.write("layer", stored);
  require(fetchesRightWeights(), "a damaged entry must be made again");
}

}  // namespace syrinx
