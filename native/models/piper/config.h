#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

#include "core/tensor.h"

namespace syrinx::piper {

// What the network reads for an utterance.
struct Spelling {
  std::vector<int> tokens;
  // Where each phoneme starts and the last one ends, in tokens. A sound includes the blank after it, and its phonemes
  // share it evenly.
  std::vector<double> starts;
};

// A voice's phonemes, and the tokens that stand for them.
class Alphabet {
 public:
  Alphabet() = default;
  explicit Alphabet(const nlohmann::json& config);

  const std::vector<std::string>& symbols() const { return symbols_; }
  int highestToken() const { return highestToken_; }
  // `phonemes` are indices into symbols().
  Spelling spell(std::span<const int> phonemes) const;

 private:
  std::vector<std::string> symbols_;
  // Some voices have one token for a run of phonemes, such as a diphthong.
  std::map<std::vector<int>, std::vector<int>> runs_;
  size_t longestRun_ = 1;
  std::vector<int> opening_, blank_, closing_;
  int highestToken_ = 0;
};

// The JSON file beside a voice's weights.
struct Config {
  explicit Config(const std::filesystem::path& path);

  Alphabet alphabet;
  int sampleRate = 0;
  float lengthScale = 1;
  float soundNoise = 0.667f;
  float lengthNoise = 0.8f;
};

}  // namespace syrinx::piper
