#pragma once

#include <string>
#include <vector>

namespace syrinx::kokoro {

struct Line {
  std::vector<int> phonemes;
  float speed;
};

int lineCount(const std::string& voice);

// What a voice says for calibration, from one word to a long sentence. Each voice has lines of its own, always the
// same, so that together they cover many kinds of sentence.
std::vector<Line> rehearsalLines(const std::string& voice, const std::vector<std::string>& vocabulary);

}  // namespace syrinx::kokoro
