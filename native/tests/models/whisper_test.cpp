#include <nlohmann/json.hpp>
#include <numeric>

#include "models/whisper/alignment.h"
#include "models/whisper/search.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

namespace syrinx::whisper {
namespace {

std::vector<std::string> textsOf(const std::vector<std::string>& pieces) {
  std::vector<Token> tokens;
  for (const std::string& piece : pieces) tokens.push_back({piece, 0, 0, 1});
  std::vector<std::string> texts;
  for (const Token& token : joinCharacters(tokens)) texts.push_back(token.text);
  return texts;
}

TEST_CASE("a character cut between tokens is joined, with the time and probability of both") {
  const std::vector<Token> joined = joinCharacters({{"a\xe9", 1, 2, 0.5}, {"\xbe\x98", 2, 3, 0.5}, {"b", 3, 4, 1}});
  REQUIRE(joined.size() == 2);
  CHECK(joined[0].text == "a龘");
  CHECK(std::tuple(joined[0].start, joined[0].end, joined[0].probability) == std::tuple(1, 3, 0.25f));
  CHECK(textsOf({"\xf0\xa0", "\xae", "\xb7"}) == std::vector<std::string>{"𠮷"});
}

TEST_CASE("whatever bytes the model writes, the text is valid UTF-8") {
  CHECK(textsOf({"\xe9\xbe", "x", "\x98", "\xed\xa0\x80", "\xef\xbf\xbd", "\xc0\x80", "y\xe9"}) ==
        std::vector<std::string>{"x", "y"});
  forSeeds(200, [](Random& random) {
    std::vector<std::string> pieces(8);
    for (std::string& piece : pieces) {
      for (int count = random.between(1, 3); count > 0; --count) piece += static_cast<char>(random.between(0x70, 0xff));
    }
    // The library refuses to write a string that is not UTF-8.
    CHECK_NOTHROW(nlohmann::json(textsOf(pieces)).dump());
  });
}

TEST_CASE("a long repetition is a loop, and a short one is speech") {
  const auto after = [](int period, int times) {
    std::vector<int> ids{900, 901};
    for (int at = 0; at < period * times; ++at) ids.push_back(at % period);
    return loopingTail(ids);
  };
  CHECK(after(1, 12) == 0);
  CHECK(after(4, 5) == 0);
  CHECK(after(40, 2) == 0);
  CHECK(after(1, 25) == 24);
  CHECK(after(4, 7) == 24);
  CHECK(after(40, 3) == 80);
}

TEST_CASE("tokens begin where their attention does, through noise") {
  forSeeds(20, [](Random& random) {
    std::vector<int> edges{0};
    for (int count = random.between(3, 30); count > 0; --count) edges.push_back(edges.back() + random.between(5, 40));
    const int frames = edges.back();
    std::vector<std::vector<float>> gazes;
    for (size_t token = 0; token + 1 < edges.size(); ++token) {
      std::vector<float>& gaze = gazes.emplace_back(random.reals(2 * frames, 0, 0.1f));
      for (int frame = edges[token]; frame < edges[token + 1]; ++frame) gaze[frame] += 1, gaze[frames + frame] += 1;
    }
    const std::vector<int> starts = alignTokens(gazes, frames);
    for (size_t token = 0; token < starts.size(); ++token) CHECK(std::abs(starts[token] - edges[token]) <= 1);
  });
}

TEST_CASE("more tokens than frames still get times in order") {
  const std::vector<int> starts = alignTokens(std::vector(9, std::vector<float>(2, 0.5f)), 2);
  CHECK((std::ranges::is_sorted(starts) && starts.back() < 2));
}

TEST_CASE("a prompt is merged in the order of the vocabulary, and word by word") {
  nlohmann::json vocabulary;
  for (int code = 0x21, id = 0; code < 0x144; ++code) {
    if ((code > 0x7e && code < 0xa1) || code == 0xad) continue;
    const std::string twoBytes{static_cast<char>(0xc0 | code >> 6), static_cast<char>(0x80 | (code & 0x3f))};
    vocabulary[code < 0x80 ? std::string(1, code) : twoBytes] = id++;
  }
  for (int id = 256; const char* piece : {"bc", "ab", "Ġa", "Ġabc", "cĠ", "Ã©"}) vocabulary[piece] = id++;
  const Scratch scratch;
  const Tokenizer tokenizer(scratch.write("tokenizer.json", nlohmann::json{{"model", {{"vocab", vocabulary}}}}.dump()),
                            262);
  std::vector<std::string> pieces;
  for (const int id : tokenizer.encode("abc abc éü")) pieces.push_back(tokenizer.bytesOf(id));
  CHECK(pieces == std::vector<std::string>{"a", "bc", " abc", " ", "é", "\xc3", "\xbc"});
}

}  // namespace
}  // namespace syrinx::whisper
