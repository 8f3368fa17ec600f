#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "audio/ffmpeg.h"
#include "audio/resampler.h"

namespace syrinx::audio {

struct EncoderSettings {
  // wav, mp3, ogg, aac, flac or pcm.
  std::string format;
  // A streamed encoder hands over its bytes as they are made. A buffered one keeps them until the end, when it goes
  // back to state the length in the header.
  bool streamed;
  int inputRate;
  int outputRate;
  // For wav and pcm: pcm_s16le, pcm_f32le, pcm_mulaw or pcm_alaw.
  std::string encoding;
  // 0 for the format's own.
  int bitRate;
  float gain;
};

// Turns mono samples into a file or a stream. One thread at a time may use it.
class Encoder {
 public:
  explicit Encoder(const EncoderSettings& settings);
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;

  // Samples beyond -1 to 1 are clipped. Returns the bytes that are ready.
  std::vector<uint8_t> write(std::span<const float> samples);
  // Returns all remaining bytes. Call it once, last.
  std::vector<uint8_t> finish();

 private:
  static int store(void* self, ffmpeg::WrittenBytes bytes, int size);
  static int64_t seek(void* self, int64_t offset, int whence);
  void queue(std::span<const float> samples);
  void encode(std::span<const int16_t> samples);
  void send(const AVFrame* frame);
  std::vector<uint8_t> takeBytes();

  bool streamed_;
  float gain_;
  Resampler resampler_;
  std::vector<uint8_t> bytes_;
  size_t position_ = 0;
  std::vector<int16_t> pending_;
  int64_t samplesEncoded_ = 0;
  ffmpeg::Owned<AVIOContext> io_;
  ffmpeg::Owned<AVFormatContext> muxer_;
  ffmpeg::Owned<AVCodecContext> codec_;
};

}  // namespace syrinx::audio
