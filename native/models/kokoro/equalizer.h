#pragma once

#include <span>
#include <vector>

namespace syrinx::kokoro {

// A linear-phase filter for a signal that comes in pieces. It adds no delay.
class Equalizer {
 public:
  // Decibels at evenly spaced frequencies, from zero to half the sample rate. With none, the signal is left alone.
  explicit Equalizer(std::span<const float> gains);

  // Holds back as many samples as there are gains, until the last piece.
  std::vector<float> push(std::vector<float> samples, bool last);

 private:
  std::vector<float> taps_;
  std::vector<float> held_;
};

}  // namespace syrinx::kokoro
