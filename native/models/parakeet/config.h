#pragma once

#include <filesystem>
#include <vector>

namespace syrinx::parakeet {

constexpr int kHop = 160;
constexpr int kSubsampling = 8;
constexpr int kSamplesPerFrame = kHop * kSubsampling;
constexpr int kMostSeconds = 40;

// From config.json.
struct Config {
  int melBins;
  int subsamplingChannels;
  int layers;
  int channels;
  int heads;
  int feedForwardChannels;
  int convolutionTaps;
  int predictorLayers;
  int predictorChannels;
  int vocabularySize;  // The blank is its last entry.
  int mostTokensPerFrame;
  std::vector<int> durations;  // In frames.

  static Config read(const std::filesystem::path& path);
  int blank() const { return vocabularySize - 1; }
};

}  // namespace syrinx::parakeet
