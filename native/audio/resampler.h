#pragma once

#include <cstdint>
#include <vector>

#include "audio/ffmpeg.h"

namespace syrinx::audio {

// Brings a stream of interleaved samples to mono floats at another rate.
class Resampler {
 public:
  Resampler(AVSampleFormat format, int channels, int fromRate, int toRate);

  // `count` samples of each channel. The last millisecond or two come with the next call.
  std::vector<float> convert(const void* samples, int count);
  std::vector<float> drain() { return convert(nullptr, 0); }

 private:
  ffmpeg::Owned<SwrContext> context_;
};

}  // namespace syrinx::audio
