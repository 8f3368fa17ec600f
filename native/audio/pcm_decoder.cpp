#include "audio/pcm_decoder.h"

#include <algorithm>
#include <cmath>

#include "audio/recording.h"

namespace syrinx::audio {
namespace {

using ffmpeg::check;
using ffmpeg::own;

ffmpeg::Owned<AVCodecContext> openCodec(const PcmFormat& format) {
  if (format.encoding == "pcm_f16le") return nullptr;
  const AVCodec* decoder = avcodec_find_decoder_by_name(format.encoding.c_str());
  if (decoder == nullptr || av_get_exact_bits_per_sample(decoder->id) < 8) {
    throw std::invalid_argument("Unknown PCM encoding: " + format.encoding);
  }
  auto codec = own(avcodec_alloc_context3(decoder));
  codec->sample_rate = format.sampleRate;
  av_channel_layout_default(&codec->ch_layout, format.channels);
  check(avcodec_open2(codec.get(), decoder, nullptr), "open the decoder");
  return codec;
}

float fromHalf(unsigned bits) {
  const int exponent = bits >> 10 & 0x1f;
  const float magnitude = std::ldexp((bits & 0x3ff) + (exponent > 0 ? 1024.f : 0.f), std::max(exponent, 1) - 25);
  return bits & 0x8000 ? -magnitude : magnitude;
}

}  // namespace

PcmDecoder::PcmDecoder(const PcmFormat& format)
    : channels_(format.channels),
      codec_(openCodec(format)),
      frameBytes_(channels_ * (codec_ ? av_get_exact_bits_per_sample(codec_->codec_id) / 8 : 2)),
      resampler_(codec_ ? codec_->sample_fmt : AV_SAMPLE_FMT_FLT, channels_, format.sampleRate, kRecordingRate) {}

std::vector<float> PcmDecoder::write(std::span<const uint8_t> bytes) {
  pending_.insert(pending_.end(), bytes.begin(), bytes.end());
  const auto whole = std::span(pending_).first(pending_.size() / frameBytes_ * frameBytes_);
  if (whole.empty()) return {};
  std::vector<float> samples = codec_ ? decode(whole) : decodeHalfFloats(whole);
  pending_.erase(pending_.begin(), pending_.begin() + whole.size());
  for (float& sample : samples) sample = std::isnan(sample) ? 0 : std::clamp(sample, -1.f, 1.f);
  return samples;
}

std::vector<float> PcmDecoder::decode(std::span<const uint8_t> bytes) {
  const auto packet = own(av_packet_alloc());
  check(av_new_packet(packet.get(), bytes.size()), "allocate a packet");
  std::ranges::copy(bytes, packet->data);
  const auto frame = own(av_frame_alloc());
  check(avcodec_send_packet(codec_.get(), packet.get()), "decode audio");
  check(avcodec_receive_frame(codec_.get(), frame.get()), "decode audio");
  return resampler_.convert(frame->data[0], frame->nb_samples);
}

std::vector<float> PcmDecoder::decodeHalfFloats(std::span<const uint8_t> bytes) {
  std::vector<float> samples(bytes.size() / 2);
  for (size_t i = 0; i < samples.size(); ++i) samples[i] = fromHalf(bytes[2 * i] | bytes[2 * i + 1] << 8);
  return resampler_.convert(samples.data(), samples.size() / channels_);
}

}  // namespace syrinx::audio
