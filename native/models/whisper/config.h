#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace syrinx::whisper {

// The encoder was trained on this much, with silence after the audio.
constexpr int kWindowSeconds = 30;
constexpr int kFramesPerSecond = 50;
constexpr int kFrames = kWindowSeconds * kFramesPerSecond;

struct Config {
  struct Stack {
    int layers, heads, feedForwardChannels;
  };

  // From config.json and generation_config.json.
  static Config read(const std::filesystem::path& directory);

  int channels, melBins, vocabularySize, mostTokens;
  Stack encoder, decoder;
  // For each layer of the decoder, the heads whose attention follows the speech.
  std::vector<std::vector<int>> alignmentHeads;

  int noSpeech() const { return noTimestamps - 1; }

  // Token ids. All below `end` are text.
  int end, start, previous, noTimestamps, transcribe = 0, translate = 0;
  std::map<std::string, int> languages;  // Empty in a model that knows only English.
  std::vector<int> suppressed;
};

}  // namespace syrinx::whisper
