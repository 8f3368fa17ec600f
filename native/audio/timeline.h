#pragma once

#include <optional>
#include <vector>

#include "audio/ffmpeg.h"
#include "audio/mixer.h"
#include "audio/parties.h"
#include "audio/recording.h"

namespace syrinx::audio {

// Lays decoded frames, of any rate and layout, end to end as one mono recording. Throws a Refusal past `maxSeconds`.
class Timeline {
 public:
  // `parties`, unless null, is also given the channels.
  Timeline(double maxSeconds, Parties* parties) : maxSeconds_(maxSeconds), parties_(parties) {}

  void append(AVFrame& frame);
  void appendSilence(double seconds);
  double seconds() const { return earlierSeconds_ + (stretchSamples_ > 0 ? 1.0 * stretchSamples_ / shape_.rate : 0); }
  Recording finish();

 private:
  struct Shape {
    int rate = 0;
    int channels = 0;
    int sampleFormat = AV_SAMPLE_FMT_NONE;
    bool operator==(const Shape&) const = default;
  };

  void checkRoomFor(double seconds) const;
  void beginStretch(const Shape& shape);
  void endStretch();
  void resample(const uint8_t** planes, int count);
  void padToLength();
  void deliver(std::span<float* const> channels, size_t count);

  double maxSeconds_;
  Parties* parties_;
  // A stretch is a run of frames of one shape. Counting its samples keeps the length exact.
  double earlierSeconds_ = 0;
  int64_t stretchSamples_ = 0;
  Shape shape_;
  ffmpeg::Owned<SwrContext> resampler_;
  std::vector<float> resampled_;
  size_t samplesMade_ = 0;
  Recording recording_;
  std::optional<Mixer> mixer_;
};

}  // namespace syrinx::audio
