#include "audio/demuxer.h"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <span>

#include "audio/refusal.h"

namespace syrinx::audio {
namespace {

int loggedErrors = 0;

void countErrors(void*, int level, const char*, va_list) { loggedErrors += level <= AV_LOG_ERROR; }

}  // namespace

Demuxer::Demuxer(std::string_view bytes, Container container)
    : bytes_(bytes), io_(ffmpeg::callbackIo(this, read, nullptr, seek)), packet_(ffmpeg::own(av_packet_alloc())) {
  av_log_set_callback(countErrors);
  open(container);
  chooseTrack();
  statedSeconds_ = container == Container::kWav ? secondsInWavHeader() : secondsInIndex();
}

int Demuxer::errorCount() { return loggedErrors; }

void Demuxer::open(Container container) {
  auto format = ffmpeg::own(avformat_alloc_context());
  format->pb = io_.get();
  format->io_open = [](AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) { return AVERROR(EPERM); };
  // Otherwise the opening of every 16-bit WAV file is searched for other formats.
  format->max_probe_packets = 1;
  AVFormatContext* opened = format.release();
  if (avformat_open_input(&opened, "", av_find_input_format(nameOf(container)), nullptr) < 0) {
    throw Refusal::unreadable("the file's header or index is damaged or missing.");
  }
  format_.reset(opened);
}

// The default audio track, or else the first.
void Demuxer::chooseTrack() {
  const auto isDefault = [](const AVStream* stream) { return stream->disposition & AV_DISPOSITION_DEFAULT; };
  for (AVStream* stream : std::span(format_->streams, format_->nb_streams)) {
    stream->discard = AVDISCARD_ALL;
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_AUDIO) continue;
    if (track_ == nullptr || isDefault(stream) > isDefault(track_)) track_ = stream;
  }
  if (track_ == nullptr) throw Refusal::unreadable("the file has no audio track.");
  track_->discard = AVDISCARD_DEFAULT;
}

// FFmpeg states no length when the file is shorter than its header says. It has stopped at the first sample.
std::optional<double> Demuxer::secondsInWavHeader() const {
  // Programs that write to a pipe leave a size of 0, or one just under 2 or 4 GiB.
  constexpr uint64_t kSmallestPlaceholder = 0x7f000000;
  constexpr size_t kSmallestHeader = 42, kWideSizeOffset = 28;
  const size_t start = avio_tell(io_.get());
  if (start < kSmallestHeader || start > bytes_.size() || bytes_.substr(start - 8, 4) != "data") return std::nullopt;
  const uint64_t size = bytes_.starts_with("RIFF")   ? AV_RL32(bytes_.data() + start - 4)
                        : bytes_.starts_with("RIFX") ? AV_RB32(bytes_.data() + start - 4)
                                                     : AV_RL64(bytes_.data() + kWideSizeOffset);
  if (size == 0 || size >= kSmallestPlaceholder) return std::nullopt;
  const int samples = av_get_audio_frame_duration2(track_->codecpar, static_cast<int>(size));
  if (samples <= 0 || track_->codecpar->sample_rate <= 0) return std::nullopt;
  return 1.0 * samples / track_->codecpar->sample_rate;
}

std::optional<double> Demuxer::secondsInIndex() const {
  // MP4's way of saying that the length is unknown.
  if (track_->duration == UINT32_MAX) return std::nullopt;
  if (track_->duration > 0) return track_->duration * av_q2d(track_->time_base);
  if (format_->duration > 0) return 1.0 * format_->duration / AV_TIME_BASE;
  return std::nullopt;
}

const AVPacket* Demuxer::next() {
  // An error need not be the end: the next packet may be whole.
  constexpr int kMaxErrorsInARow = 100;
  for (int errors = 0; errors < kMaxErrorsInARow;) {
    av_packet_unref(packet_.get());
    const int result = av_read_frame(format_.get(), packet_.get());
    if (result == AVERROR_EOF) break;
    if (result < 0) {
      ++errors;
      ++loggedErrors;
    } else if (packet_->stream_index == track_->index && packet_->size > 0) {
      return packet_.get();
    }
  }
  return nullptr;
}

int Demuxer::read(void* self, uint8_t* destination, int size) {
  auto& demuxer = *static_cast<Demuxer*>(self);
  if (demuxer.position_ >= demuxer.bytes_.size()) return AVERROR_EOF;
  const size_t count = demuxer.bytes_.copy(reinterpret_cast<char*>(destination), size, demuxer.position_);
  demuxer.position_ += count;
  return static_cast<int>(count);
}

int64_t Demuxer::seek(void* self, int64_t offset, int whence) {
  auto& demuxer = *static_cast<Demuxer*>(self);
  if (whence == AVSEEK_SIZE) return std::ssize(demuxer.bytes_);
  if (whence != SEEK_SET || offset < 0) return AVERROR(EINVAL);
  demuxer.position_ = offset;
  return offset;
}

}  // namespace syrinx::audio
