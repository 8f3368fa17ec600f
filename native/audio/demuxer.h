#pragma once

#include <optional>
#include <string_view>

#include "audio/container.h"
#include "audio/ffmpeg.h"

namespace syrinx::audio {

// Reads the packets of one audio track from memory. Throws a Refusal if there is none.
class Demuxer {
 public:
  Demuxer(std::string_view bytes, Container container);
  Demuxer(const Demuxer&) = delete;
  Demuxer& operator=(const Demuxer&) = delete;

  // The next packet, valid until the next call; null at the end.
  const AVPacket* next();

  const AVStream& track() const { return *track_; }
  bool hasOtherTracks() const { return format_->nb_streams > 1; }
  // The length that the file states, if it states one.
  std::optional<double> statedSeconds() const { return statedSeconds_; }
  // How often FFmpeg has met bytes that make no sense. It skips them, and tells only its log.
  static int errorCount();

 private:
  static int read(void* self, uint8_t* destination, int size);
  static int64_t seek(void* self, int64_t offset, int whence);
  void open(Container container);
  void chooseTrack();
  std::optional<double> secondsInWavHeader() const;
  std::optional<double> secondsInIndex() const;

  std::string_view bytes_;
  size_t position_ = 0;
  ffmpeg::Owned<AVIOContext> io_;
  ffmpeg::Owned<AVFormatContext> format_;
  ffmpeg::Owned<AVPacket> packet_;
  AVStream* track_ = nullptr;
  std::optional<double> statedSeconds_;
};

}  // namespace syrinx::audio
