#include "audio/encoder.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

namespace syrinx::audio {
namespace {

using ffmpeg::check;
using ffmpeg::own;

constexpr float kFullScale = 32768;

struct Format {
  std::string_view name;
  const char* muxer;
  const char* codec;
  AVSampleFormat sampleFormat;
  const char* codecOptions;
  const char* muxerOptions;
};

// FLAC's blocks are short, since a stream waits for a whole one. Opus and AAC search less than they could, for speed.
constexpr Format kFormats[] = {
    {"mp3", "mp3", "libmp3lame", AV_SAMPLE_FMT_S16P, "b=64000", "id3v2_version=0"},
    {"ogg", "ogg", "libopus", AV_SAMPLE_FMT_S16, "b=32000,vbr=constrained,compression_level=5", ""},
    {"aac", "adts", "aac", AV_SAMPLE_FMT_FLTP, "b=64000,aac_coder=fast", ""},
    {"flac", "flac", "flac", AV_SAMPLE_FMT_S16, "frame_size=1024", "metadata_header_padding=0"},
};

// Bare samples, by their encoding. WAV is any of them behind a header.
constexpr Format kEncodings[] = {
    {"pcm_s16le", "s16le", "pcm_s16le", AV_SAMPLE_FMT_S16, "", ""},
    {"pcm_f32le", "f32le", "pcm_f32le", AV_SAMPLE_FMT_FLT, "", ""},
    {"pcm_mulaw", "mulaw", "pcm_mulaw", AV_SAMPLE_FMT_S16, "", ""},
    {"pcm_alaw", "alaw", "pcm_alaw", AV_SAMPLE_FMT_S16, "", ""},
};

Format find(std::span<const Format> formats, std::string_view name) {
  const auto format = std::ranges::find(formats, name, &Format::name);
  if (format == formats.end()) throw std::invalid_argument("Unknown audio format: " + std::string(name));
  return *format;
}

Format findFormat(const EncoderSettings& settings) {
  if (settings.format != "pcm" && settings.format != "wav") return find(kFormats, settings.format);
  Format format = find(kEncodings, settings.encoding);
  if (settings.format == "wav") format.muxer = "wav";
  return format;
}

ffmpeg::Owned<AVCodecContext> openCodec(const Format& format, int sampleRate, int bitRate) {
  const AVCodec* encoder = avcodec_find_encoder_by_name(format.codec);
  if (encoder == nullptr) throw std::runtime_error(std::string("This FFmpeg was built without ") + format.codec);
  auto codec = own(avcodec_alloc_context3(encoder));
  codec->sample_rate = sampleRate;
  codec->sample_fmt = format.sampleFormat;
  codec->time_base = {1, sampleRate};
  av_channel_layout_default(&codec->ch_layout, 1);
  check(av_set_options_string(codec.get(), format.codecOptions, "=", ","), "set up the encoder");
  if (bitRate > 0) codec->bit_rate = bitRate;
  check(avcodec_open2(codec.get(), encoder, nullptr), "open the encoder");
  return codec;
}

int16_t quantize(float sample) {
  if (std::isnan(sample)) return 0;
  return static_cast<int16_t>(std::lrint(std::clamp(sample * kFullScale, -kFullScale, kFullScale - 1)));
}

}  // namespace

Encoder::Encoder(const EncoderSettings& settings)
    : streamed_(settings.streamed),
      gain_(settings.gain),
      resampler_(AV_SAMPLE_FMT_FLT, 1, settings.inputRate, settings.outputRate),
      io_(ffmpeg::callbackIo(this, nullptr, store, streamed_ ? nullptr : seek)) {
  av_log_set_level(AV_LOG_QUIET);
  const Format format = findFormat(settings);
  codec_ = openCodec(format, settings.outputRate, settings.bitRate);

  AVFormatContext* muxer = nullptr;
  check(avformat_alloc_output_context2(&muxer, nullptr, format.muxer, nullptr), "open the muxer");
  muxer_.reset(muxer);
  muxer->pb = io_.get();
  // Leaves out FFmpeg's name tag, so that a WAV header is the plain 44 bytes that simple readers assume.
  muxer->flags |= AVFMT_FLAG_BITEXACT;
  check(av_set_options_string(muxer, format.muxerOptions, "=", ","), "set up the muxer");
  AVStream* stream = avformat_new_stream(muxer, nullptr);
  if (stream == nullptr) throw std::bad_alloc();
  stream->time_base = codec_->time_base;
  check(avcodec_parameters_from_context(stream->codecpar, codec_.get()), "describe the stream");
  check(avformat_write_header(muxer, nullptr), "write the header");
}

std::vector<uint8_t> Encoder::write(std::span<const float> samples) {
  if (!samples.empty()) queue(resampler_.convert(samples.data(), samples.size()));
  if (!streamed_) return {};
  // Ends the current Ogg page.
  check(av_write_frame(muxer_.get(), nullptr), "flush the muxer");
  return takeBytes();
}

std::vector<uint8_t> Encoder::finish() {
  queue(resampler_.drain());
  if (!pending_.empty()) encode(pending_);
  send(nullptr);
  check(av_write_trailer(muxer_.get()), "end the file");
  return takeBytes();
}

void Encoder::queue(std::span<const float> samples) {
  for (const float sample : samples) pending_.push_back(quantize(sample * gain_));
  // PCM has no frame size.
  const size_t frameSize = codec_->frame_size > 0 ? codec_->frame_size : std::max<size_t>(pending_.size(), 1);
  size_t used = 0;
  for (; used + frameSize <= pending_.size(); used += frameSize) encode({pending_.data() + used, frameSize});
  pending_.erase(pending_.begin(), pending_.begin() + used);
}

void Encoder::encode(std::span<const int16_t> samples) {
  const auto frame = own(av_frame_alloc());
  frame->format = codec_->sample_fmt;
  frame->nb_samples = static_cast<int>(samples.size());
  frame->pts = samplesEncoded_;
  av_channel_layout_default(&frame->ch_layout, 1);
  check(av_frame_get_buffer(frame.get(), 0), "allocate a frame");
  if (av_get_packed_sample_fmt(codec_->sample_fmt) == AV_SAMPLE_FMT_FLT) {
    std::ranges::transform(samples, reinterpret_cast<float*>(frame->data[0]), [](int16_t s) { return s / kFullScale; });
  } else {
    std::ranges::copy(samples, reinterpret_cast<int16_t*>(frame->data[0]));
  }
  samplesEncoded_ += frame->nb_samples;
  send(frame.get());
}

void Encoder::send(const AVFrame* frame) {
  check(avcodec_send_frame(codec_.get(), frame), "encode audio");
  const auto packet = own(av_packet_alloc());
  while (true) {
    const int result = avcodec_receive_packet(codec_.get(), packet.get());
    if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return;
    check(result, "encode audio");
    av_packet_rescale_ts(packet.get(), codec_->time_base, muxer_->streams[0]->time_base);
    check(av_write_frame(muxer_.get(), packet.get()), "write audio");
  }
}

std::vector<uint8_t> Encoder::takeBytes() {
  avio_flush(io_.get());
  check(io_->error, "write audio");
  position_ = 0;
  return std::exchange(bytes_, {});
}

int Encoder::store(void* self, ffmpeg::WrittenBytes bytes, int size) {
  auto& encoder = *static_cast<Encoder*>(self);
  try {
    encoder.bytes_.resize(std::max(encoder.bytes_.size(), encoder.position_ + size));
  } catch (const std::bad_alloc&) {
    return AVERROR(ENOMEM);
  }
  std::copy_n(bytes, size, encoder.bytes_.begin() + encoder.position_);
  encoder.position_ += size;
  return size;
}

int64_t Encoder::seek(void* self, int64_t offset, int whence) {
  auto& encoder = *static_cast<Encoder*>(self);
  if (whence == AVSEEK_SIZE) return std::ssize(encoder.bytes_);
  if (whence != SEEK_SET || offset < 0) return AVERROR(EINVAL);
  encoder.position_ = offset;
  return offset;
}

}  // namespace syrinx::audio
