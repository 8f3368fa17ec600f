#pragma once

#include "models/kokoro/planner.h"

namespace syrinx::kokoro {

// The channels of all the vocoder's units, side by side.
constexpr int kUnitChannels = Vocoder::firstChannelOf(Vocoder::kUnits);
constexpr int kSummarySize = 2 * kChannels;

// What the whole-sentence vocoder met in one line. Plain floats, as the cache keeps them.
struct Observation {
  float summary[kSummarySize];          // From summarizeInput.
  float statistics[2 * kUnitChannels];  // Before each unit's norm: the means, then the logs of the variances.
  ChannelRange ranges[kUnitChannels];   // After each unit's activation.
};

// The means of the vocoder's input over a sentence, then the logs of its variances.
std::vector<float> summarizeInput(Ops& ops, const Vocoder::Input& input);

// Has each voice say its rehearsal lines, unless the cache has the result.
std::vector<Observation> observe(Loader& loader, const Planner& planner, const std::vector<Voice>& voices,
                                 const std::vector<std::string>& vocabulary);

// For each of those observations, the index of its voice.
std::vector<int> voiceOfEachLine(const std::vector<Voice>& voices);

// The range of each of a unit's channels that int8 should cover.
std::vector<ChannelRange> rangesOf(int unit, const std::vector<Observation>& observations);

}  // namespace syrinx::kokoro
