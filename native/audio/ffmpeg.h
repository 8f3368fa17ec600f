#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libswresample/swresample.h>
}

#include <memory>
#include <new>
#include <stdexcept>
#include <string>

// Ownership and errors for FFmpeg's C objects.
namespace syrinx::ffmpeg {

struct Free {
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwrContext* resampler) const { swr_free(&resampler); }
  void operator()(AVFormatContext* format) const {
    format->iformat ? avformat_close_input(&format) : avformat_free_context(format);
  }
  void operator()(AVIOContext* io) const {
    av_freep(&io->buffer);
    avio_context_free(&io);
  }
};

template <typename T>
using Owned = std::unique_ptr<T, Free>;

template <typename T>
Owned<T> own(T* allocated) {
  if (allocated == nullptr) throw std::bad_alloc();
  return Owned<T>(allocated);
}

inline void check(int result, const char* action) {
  if (result >= 0) return;
  char cause[AV_ERROR_MAX_STRING_SIZE];
  av_strerror(result, cause, sizeof cause);
  throw std::runtime_error(std::string("Could not ") + action + ": " + cause);
}

#if LIBAVFORMAT_VERSION_MAJOR < 61
using WrittenBytes = uint8_t*;
#else
using WrittenBytes = const uint8_t*;
#endif

// Input or output through callbacks, which is all that FFmpeg gets: it opens no file and no address.
inline Owned<AVIOContext> callbackIo(void* owner, int (*read)(void*, uint8_t*, int),
                                     int (*write)(void*, WrittenBytes, int), int64_t (*seek)(void*, int64_t, int)) {
  constexpr int kBufferBytes = 32 << 10;
  auto* buffer = static_cast<uint8_t*>(av_malloc(kBufferBytes));
  if (buffer == nullptr) throw std::bad_alloc();
  return own(avio_alloc_context(buffer, kBufferBytes, write != nullptr, owner, read, write, seek));
}

}  // namespace syrinx::ffmpeg
