#pragma once

#include <span>
#include <vector>

namespace syrinx::kokoro {

// A linear-phase filter for a signal that comes in pieces. It delays the signal by as many samples as it has gains.
class Equalizer {
 public:
  // Decibels at evenly spaced frequencies, from zero to half the sample rate. With none, the signal is left alone.
  explicit Equalizer(std::span<const float> gains);

  std::vector<float> apply(std::vector<float> samples);

 private:
  std::vector<float> taps_;
  std::vector<float> past_;
};

}  // namespace syrinx::kokoro
