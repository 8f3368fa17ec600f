#include <algorithm>
#include <numeric>

#include "core/file.h"
#include "core/require.h"
#include "fuzz/fuzzer.h"
#include "models/piper/config.h"
#include "tests/support/scratch.h"

namespace syrinx {

void fuzz(std::string_view input) try {
  static const Scratch scratch;
  const piper::Alphabet alphabet = piper::Config(scratch.write("voice.onnx.json", std::string(input))).alphabet;
  std::vector<int> phonemes(alphabet.symbols().size());
  std::iota(phonemes.begin(), phonemes.end(), 0);
  const piper::Spelling spelling = alphabet.spell(phonemes);
  require(spelling.starts.size() == phonemes.size() + 1, "each phoneme must have a start");
  require(std::ranges::min(spelling.tokens) >= 0 && std::ranges::max(spelling.tokens) <= alphabet.highestToken(),
          "each token must be one that the weights were checked for");
} catch (const BadFile&) {
}

}  // namespace syrinx
