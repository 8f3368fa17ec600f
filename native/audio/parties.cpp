#include "audio/parties.h"

#include <algorithm>

#include "audio/loudness.h"

namespace syrinx::audio {
namespace {

// Three copies of anything longer would not fit the decoder's memory.
constexpr size_t kMostSamples = 3600 * kRecordingRate;
// A telephone line's echo may come this late.
constexpr size_t kEchoFrames = 15;
// A short word.
constexpr size_t kLeastOwnFrames = 8;
// What is kept on each side of a party's own sound, so that its soft sounds stay too.
constexpr size_t kMarginFrames = 15;

// Ratios of powers: 10 is 10 dB.
constexpr float kMostLeak = 1 / 30.f;
constexpr float kOwnOverLeak = 4;
constexpr float kPeakOverLoud = 4;

class Channel {
 public:
  explicit Channel(const Recording& recording) : powers_(recording.powers()), noise_(noisePowerOf(powers_)) {}

  size_t frames() const { return powers_.size(); }
  bool isSounding(size_t frame) const { return standsAboveNoise(powers_[frame], noise_); }
  float power(size_t frame) const { return std::max(powers_[frame] - kNoiseSwing * noise_, 0.f); }
  // The loudest that may still echo in this frame.
  float recent(size_t frame) const {
    float loudest = 0;
    for (size_t at = frame - std::min(frame, kEchoFrames); at <= frame; ++at) loudest = std::max(loudest, power(at));
    return loudest;
  }

 private:
  std::vector<float> powers_;
  float noise_;
};

// How much of a speaker's power is heard on the listener's channel.
struct Leak {
  // Low even if the listener talks all along, since speech has gaps.
  float inGaps = 1;
  float usual = 1;
};

Leak measureLeak(const Channel& speaker, const Channel& listener) {
  std::vector<float> atOnce, inAll;
  for (size_t frame = 0; frame < speaker.frames(); ++frame) {
    const float power = speaker.power(frame);
    // No echo is louder than its source, so this sound is the speaker's own.
    if (!speaker.isSounding(frame) || power <= listener.recent(frame)) continue;
    if (kPeakOverLoud * power < speaker.recent(frame)) continue;
    atOnce.push_back(listener.power(frame) / power);
    const size_t later = std::min(frame + kEchoFrames, speaker.frames() - 1);
    inAll.push_back(listener.recent(later) / std::max(speaker.recent(frame), speaker.recent(later)));
  }
  if (atOnce.size() < kLeastOwnFrames) return {};
  return {percentile(std::move(atOnce), 0.25f), std::min(percentile(std::move(inAll), 0.5f), kMostLeak)};
}

void silenceEcho(Recording& recording, const Channel& own, const Channel& other, float leak) {
  std::vector<bool> kept(own.frames());
  for (size_t frame = 0; frame < own.frames(); ++frame) {
    if (!own.isSounding(frame) || own.power(frame) <= kOwnOverLeak * leak * other.recent(frame)) continue;
    std::fill(kept.begin() + (frame - std::min(frame, kMarginFrames)),
              kept.begin() + std::min(frame + kMarginFrames + 1, own.frames()), true);
  }
  for (size_t frame = 0; frame < own.frames(); ++frame) {
    if (!kept[frame] && other.recent(frame) > 0) recording.silence(frame);
  }
}

}  // namespace

void Parties::add(std::span<float* const> channels, size_t count) {
  if (possible_ && (channels.size() != channels_.size() || channels_[0].size() + count > kMostSamples)) {
    possible_ = false;
    channels_ = {};
  }
  for (size_t c = 0; possible_ && c < channels.size(); ++c) channels_[c].append({channels[c], count});
}

std::vector<Recording> Parties::finish() {
  const Channel left(channels_[0]), right(channels_[1]);
  const Leak intoLeft = measureLeak(right, left), intoRight = measureLeak(left, right);
  if (std::max(intoLeft.inGaps, intoRight.inGaps) > kMostLeak) return {};
  if (intoLeft.usual > 0) silenceEcho(channels_[0], left, right, intoLeft.usual);
  if (intoRight.usual > 0) silenceEcho(channels_[1], right, left, intoRight.usual);
  return {std::make_move_iterator(channels_.begin()), std::make_move_iterator(channels_.end())};
}

}  // namespace syrinx::audio
