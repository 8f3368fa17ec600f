#include "models/acoustics/traits.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace syrinx::acoustics {
namespace {

constexpr int kScalars = 6;
constexpr float kTiny = 1e-12f;
constexpr float kSpeechRange = 30;  // Decibels below the loud frames.
constexpr float kVowelRange = 20;
constexpr float kAboveNoise = 6;
constexpr int kLongestStop = kFramesPerSecond / 8;  // A longer quiet is a pause.
constexpr float kDipBetweenSyllables = 2;           // Decibels.

float quantile(std::vector<float> values, double share) {
  const auto place = values.begin() + static_cast<size_t>(share * (values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

float decibels(double power) { return static_cast<float>(10 * std::log10(power + kTiny)); }

// Each frame's level between two frequencies.
std::vector<float> levelsOf(const std::vector<Frame>& frames, int lowHertz, int highHertz) {
  const auto bin = [](int hertz) { return hertz * (kBins - 1) / 8000; };
  std::vector<float> levels;
  for (const auto& [pitch, power] : frames) {
    levels.push_back(decibels(std::accumulate(power.begin() + bin(lowHertz), power.begin() + bin(highHertz), 0.0)));
  }
  return levels;
}

// The frames of speech, with the short stops within it.
int countSpeaking(const std::vector<int>& speech) {
  int count = 1;
  for (size_t at = 1; at < speech.size(); ++at) {
    const int step = speech[at] - speech[at - 1];
    count += step <= kLongestStop ? step : 1;
  }
  return count;
}

// Of the vowels, apart from creak and errors of an octave.
std::vector<float> pitchesOf(const std::vector<Frame>& frames, const std::vector<int>& speech,
                             const std::vector<float>& vowels) {
  const float faintest = quantile(vowels, 0.95) - kVowelRange;
  std::vector<float> pitches;
  for (const int at : speech) {
    if (frames[at].pitch > 0 && vowels[at] > faintest) pitches.push_back(frames[at].pitch);
  }
  if (pitches.empty()) return pitches;
  const float median = quantile(pitches, 0.5);
  std::erase_if(pitches, [&](float pitch) { return std::abs(std::log2(pitch / median)) > 0.8f; });
  return pitches;
}

// A syllable is a peak of the vowels' band with a dip on either side.
int countSyllables(const std::vector<float>& levels) {
  const float faintest = quantile(levels, 0.95) - kVowelRange;
  int count = 0;
  bool rising = true;
  float turn = levels[0];
  for (size_t at = 2; at + 2 < levels.size(); ++at) {
    const float level =
        (levels[at - 2] + 2 * levels[at - 1] + 3 * levels[at] + 2 * levels[at + 1] + levels[at + 2]) / 9;
    if (rising == (level > turn)) turn = level;
    if (std::abs(level - turn) < kDipBetweenSyllables) continue;
    count += rising && turn > faintest;
    rising = !rising;
    turn = level;
  }
  return count;
}

// Averaged as loudness, the cube root of power, so that a few hisses or shouts do not set it.
std::vector<float> spectrumOf(const std::vector<Frame>& frames, const std::vector<int>& speech) {
  std::vector<float> spectrum, powers(frames.size());
  for (int bin = 0; bin < kBins; ++bin) {
    std::ranges::transform(frames, powers.begin(), [&](const Frame& frame) { return frame.power[bin]; });
    const float noise = 2 * quantile(powers, 0.1);
    double loudness = 0;
    for (const int at : speech) loudness += std::cbrt(std::max(powers[at] - noise, 0.f));
    spectrum.push_back(decibels(std::pow(loudness / speech.size(), 3)));
  }
  return spectrum;
}

}  // namespace

std::vector<float> traitsOf(const std::vector<Frame>& frames) {
  const std::vector<float> nothing(kScalars + kBins);
  if (frames.empty()) return nothing;
  const std::vector<float> levels = levelsOf(frames, 125, 8000);
  const float threshold = std::max(quantile(levels, 0.95) - kSpeechRange, quantile(levels, 0.05) + kAboveNoise);
  std::vector<int> speech;
  double power = 0;
  for (int at = 0; at < std::ssize(frames); ++at) {
    if (levels[at] <= threshold) continue;
    speech.push_back(at);
    power += std::accumulate(frames[at].power.begin(), frames[at].power.end(), 0.0);
  }
  const std::vector<float> vowels = levelsOf(frames, 250, 2500), pitches = pitchesOf(frames, speech, vowels);
  if (pitches.empty()) return nothing;

  const float seconds = static_cast<float>(countSpeaking(speech)) / kFramesPerSecond;
  std::vector<float> traits = {seconds,
                               static_cast<float>(pitches.size()) / kFramesPerSecond,
                               quantile(pitches, 0.5),
                               std::log2(quantile(pitches, 0.75) / quantile(pitches, 0.25)),
                               countSyllables(vowels) / seconds,
                               decibels(power / speech.size())};
  for (const float level : spectrumOf(frames, speech)) traits.push_back(level);
  return traits;
}

}  // namespace syrinx::acoustics
