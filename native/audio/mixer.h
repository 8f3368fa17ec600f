#pragma once

#include <span>
#include <vector>

#include "audio/recording.h"

namespace syrinx::audio {

// Mixes channels to mono without losing a speaker. The mix is the mean of the channels, except that one in opposite
// phase is turned over, and one with quiet speech of its own is raised to the level of the loudest.
//
// It works a window at a time, from what it has heard up to the window's end, so its memory is bounded.
class Mixer {
 public:
  Mixer(int channelCount, Recording& output);

  // `count` samples of each channel, at kRecordingRate.
  void add(std::span<float* const> channels, size_t count);
  void flush();

 private:
  struct Channel {
    std::vector<float> samples;
    // For each frame of the window.
    std::vector<float> powers;
    float noisePower = 0;
    // Of all frames so far in which this channel carried a sound that no other explains.
    std::vector<float> ownPowers;
    // 0 until it has had enough such frames.
    float speechPower = 0;
    float gain = 1;
    float sign = 1;
    // What it was last mixed with; 0 before the first time.
    float weight = 0;
  };

  void measure();
  void findOwnSpeech();
  void chooseGains();
  void mix(size_t start, size_t count);

  std::vector<Channel> channels_;
  size_t windowSamples_;
  Recording& output_;
};

}  // namespace syrinx::audio
