#pragma once

#include <functional>
#include <span>
#include <vector>

namespace syrinx::audio {

constexpr int kRecordingRate = 16000;
// Loudness is measured over frames of 20 ms.
constexpr size_t kFrameSamples = kRecordingRate / 50;

// The mean square of some samples.
float powerOf(std::span<const float> samples);

// The value that this fraction of the values lies below; 0 if there are none.
float percentile(std::vector<float> values, float fraction);

// Mono audio, held in blocks so that it grows without being copied and shrinks while it is sent.
class Recording {
 public:
  void append(std::span<const float> samples);
  size_t size() const { return size_; }
  size_t frameCount() const { return (size_ + kFrameSamples - 1) / kFrameSamples; }
  // Of each frame.
  std::vector<float> powers() const;
  void silence(size_t frame);

  // Hands over every sample, within -1 to 1, and then the power of every frame. Leaves the recording empty.
  void drain(const std::function<void(std::span<const float>)>& sink);

 private:
  std::vector<std::vector<float>> blocks_;
  size_t size_ = 0;
};

}  // namespace syrinx::audio
