#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "audio/ffmpeg.h"

namespace syrinx::audio {

// Turns mono samples into wav, mp3, ogg, aac, flac or pcm. One thread at a time may use it.
class Encoder {
 public:
  // A streamed encoder hands over its bytes as they are made. A buffered one keeps them until the end, when it goes
  // back to state the length in the header.
  Encoder(std::string_view format, int sampleRate, bool streamed);
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;

  // Samples beyond -1 to 1 are clipped. Returns the bytes that are ready.
  std::vector<uint8_t> write(std::span<const float> samples);
  // Returns all remaining bytes. Call it once, last.
  std::vector<uint8_t> finish();

 private:
  static int store(void* self, ffmpeg::WrittenBytes bytes, int size);
  static int64_t seek(void* self, int64_t offset, int whence);
  void encode(std::span<const int16_t> samples);
  void send(const AVFrame* frame);
  std::vector<uint8_t> takeBytes();

  bool streamed_;
  std::vector<uint8_t> bytes_;
  size_t position_ = 0;
  std::vector<int16_t> pending_;
  int64_t samplesEncoded_ = 0;
  ffmpeg::Owned<AVIOContext> io_;
  ffmpeg::Owned<AVFormatContext> muxer_;
  ffmpeg::Owned<AVCodecContext> codec_;
};

}  // namespace syrinx::audio
