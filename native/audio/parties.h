#pragma once

#include <array>
#include <span>
#include <vector>

#include "audio/recording.h"

namespace syrinx::audio {

// Keeps the two channels of a recording, in case it is a call with one party on each.
class Parties {
 public:
  // `count` samples of each channel, at kRecordingRate.
  void add(std::span<float* const> channels, size_t count);

  // Each party's channel, silenced where it holds only the other's echo. Empty unless each channel carries a sound of
  // its own, and hardly hears the other's: in ordinary stereo, both hear everything.
  std::vector<Recording> finish();

 private:
  std::array<Recording, 2> channels_;
  bool possible_ = true;
};

}  // namespace syrinx::audio
