#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "audio/ffmpeg.h"
#include "audio/resampler.h"

namespace syrinx::audio {

struct PcmFormat {
  // Such as pcm_s16le or pcm_mulaw.
  std::string encoding;
  int sampleRate;
  int channels;
};

// Turns bare samples, as a socket carries them, into mono at kRecordingRate. One thread at a time may use it.
class PcmDecoder {
 public:
  explicit PcmDecoder(const PcmFormat& format);

  // The bytes may end anywhere, inside a sample too. The result lies within -1 to 1.
  std::vector<float> write(std::span<const uint8_t> bytes);

 private:
  std::vector<float> decode(std::span<const uint8_t> bytes);
  std::vector<float> decodeHalfFloats(std::span<const uint8_t> bytes);

  int channels_;
  // None for half floats: FFmpeg's pcm_f16le is another format.
  ffmpeg::Owned<AVCodecContext> codec_;
  size_t frameBytes_;
  Resampler resampler_;
  std::vector<uint8_t> pending_;
};

}  // namespace syrinx::audio
