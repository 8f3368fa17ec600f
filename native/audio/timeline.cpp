#include "audio/timeline.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "audio/refusal.h"

namespace syrinx::audio {
namespace {

constexpr int kMaxChannels = 64;
constexpr int kMinRate = 1000, kMaxRate = 768000;
// Lossy codecs pad the end, which must not push a file of the greatest length over the limit.
constexpr double kCodecPaddingSeconds = 0.1;

// One NaN would spread through the resampler's filter, and through every sum after it.
template <typename Sample>
void silenceWildValues(AVFrame& frame) {
  constexpr Sample kLargestScale = 1u << 31;
  ffmpeg::check(av_frame_make_writable(&frame), "copy a frame");
  const int channels = frame.ch_layout.nb_channels;
  const int planes = av_sample_fmt_is_planar(static_cast<AVSampleFormat>(frame.format)) ? channels : 1;
  for (uint8_t* plane : std::span(frame.extended_data, planes)) {
    for (Sample& sample : std::span(reinterpret_cast<Sample*>(plane), frame.nb_samples * (channels / planes))) {
      sample = std::abs(sample) <= kLargestScale ? sample : 0;
    }
  }
}

}  // namespace

void Timeline::append(AVFrame& frame) {
  const Shape shape{frame.sample_rate, frame.ch_layout.nb_channels, frame.format};
  if (shape != shape_) beginStretch(shape);
  checkRoomFor(1.0 * frame.nb_samples / shape.rate);
  const AVSampleFormat type = av_get_packed_sample_fmt(static_cast<AVSampleFormat>(frame.format));
  if (type == AV_SAMPLE_FMT_FLT) silenceWildValues<float>(frame);
  if (type == AV_SAMPLE_FMT_DBL) silenceWildValues<double>(frame);
  stretchSamples_ += frame.nb_samples;
  resample(const_cast<const uint8_t**>(frame.extended_data), frame.nb_samples);
}

void Timeline::appendSilence(double seconds) {
  checkRoomFor(seconds);
  endStretch();
  earlierSeconds_ += seconds;
  if (mixer_) padToLength();  // A gap at the very start waits until the channels are known.
}

Recording Timeline::finish() {
  endStretch();
  if (!mixer_) beginStretch({kRecordingRate, 1, AV_SAMPLE_FMT_FLT});
  mixer_->flush();
  return std::move(recording_);
}

void Timeline::checkRoomFor(double more) const {
  if (seconds() + more > maxSeconds_ + kCodecPaddingSeconds) throw Refusal::tooLong(maxSeconds_);
}

void Timeline::beginStretch(const Shape& shape) {
  if (shape.rate < kMinRate || shape.rate > kMaxRate || shape.channels < 1 || shape.channels > kMaxChannels) {
    throw Refusal::unreadable("it must have 1 to 64 channels, at 1 to 768 kHz.");
  }
  endStretch();
  if (shape.channels != shape_.channels) {
    if (mixer_) mixer_->flush();
    mixer_.emplace(shape.channels, recording_);
  }
  shape_ = shape;
  padToLength();
  // The same layout on both sides, since the mixing is ours.
  AVChannelLayout layout{};
  av_channel_layout_default(&layout, shape.channels);
  SwrContext* resampler = nullptr;
  ffmpeg::check(swr_alloc_set_opts2(&resampler, &layout, AV_SAMPLE_FMT_FLTP, kRecordingRate, &layout,
                                    static_cast<AVSampleFormat>(shape.sampleFormat), shape.rate, 0, nullptr),
                "set up the resampler");
  resampler_.reset(resampler);
}

void Timeline::endStretch() {
  if (stretchSamples_ == 0) return;
  resample(nullptr, 0);
  swr_close(resampler_.get());
  earlierSeconds_ = seconds();
  stretchSamples_ = 0;
  padToLength();
}

// Null planes drain the filter.
void Timeline::resample(const uint8_t** planes, int count) {
  SwrContext* resampler = resampler_.get();
  if (!swr_is_initialized(resampler)) ffmpeg::check(swr_init(resampler), "start the resampler");
  const int capacity = swr_get_out_samples(resampler, count);
  ffmpeg::check(capacity, "resample");
  resampled_.resize(static_cast<size_t>(capacity) * shape_.channels);
  std::array<float*, kMaxChannels> channels{};
  for (int c = 0; c < shape_.channels; ++c) channels[c] = resampled_.data() + static_cast<size_t>(c) * capacity;
  const int made = swr_convert(resampler, reinterpret_cast<uint8_t**>(channels.data()), capacity, planes, count);
  ffmpeg::check(made, "resample");
  deliver(std::span(channels).first(shape_.channels), made);
  samplesMade_ += made;
}

void Timeline::deliver(std::span<float* const> channels, size_t count) {
  mixer_->add(channels, count);
  if (parties_) parties_->add(channels, count);
}

void Timeline::padToLength() {
  std::array<float, kFrameSamples> silence{};
  const std::vector<float*> channels(shape_.channels, silence.data());
  for (const size_t length = std::llround(seconds() * kRecordingRate); samplesMade_ < length;) {
    const size_t count = std::min(silence.size(), length - samplesMade_);
    deliver(channels, count);
    samplesMade_ += count;
  }
}

}  // namespace syrinx::audio
