#include "audio/mixer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "audio/loudness.h"

namespace syrinx::audio {
namespace {

constexpr size_t kWindowSamples = 30 * kRecordingRate;
// Past this many channels the window shrinks, so that memory does not grow.
constexpr size_t kChannelsAtFullWindow = 8;
constexpr size_t kPhaseSamples = kRecordingRate;
constexpr size_t kRampSamples = kRecordingRate / 100;

// Powers, and ratios of powers: 10 is 10 dB.
constexpr float kSimilarLevel = 4;
constexpr float kMaxRaise = 1e4f;
constexpr float kMixOverRaisedNoise = 100;

// Bleed arrives late and rings on, so a sound explains what other channels hear for this many frames.
constexpr size_t kEchoFrames = 8;
constexpr size_t kMinSpeechFrames = 8;
constexpr float kOpposedCorrelation = -0.4f;

double dot(std::span<const float> a, std::span<const float> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

Mixer::Mixer(int channelCount, Recording& output)
    : channels_(channelCount),
      windowSamples_(kWindowSamples * kChannelsAtFullWindow / std::max(channels_.size(), kChannelsAtFullWindow)),
      output_(output) {}

void Mixer::add(std::span<float* const> channels, size_t count) {
  if (channels.size() == 1) return output_.append({channels[0], count});
  for (size_t c = 0; c < channels.size(); ++c) {
    channels_[c].samples.insert(channels_[c].samples.end(), channels[c], channels[c] + count);
  }
  if (channels_[0].samples.size() >= windowSamples_) flush();
}

void Mixer::flush() {
  const size_t size = channels_[0].samples.size();
  if (size == 0) return;
  measure();
  findOwnSpeech();
  chooseGains();
  for (size_t start = 0; start < size; start += kPhaseSamples) mix(start, std::min(kPhaseSamples, size - start));
  for (Channel& channel : channels_) channel.samples.clear();
}

void Mixer::measure() {
  for (Channel& channel : channels_) {
    channel.powers.clear();
    for (size_t start = 0; start + kFrameSamples <= channel.samples.size(); start += kFrameSamples) {
      channel.powers.push_back(powerOf({channel.samples.data() + start, kFrameSamples}));
    }
    channel.noisePower = noisePowerOf(channel.powers);
  }
}

// A frame is a channel's own when it stands above that channel's noise, and above what the others have just carried.
void Mixer::findOwnSpeech() {
  for (size_t frame = 0; frame < channels_[0].powers.size(); ++frame) {
    for (Channel& channel : channels_) {
      const float power = channel.powers[frame];
      if (!standsAboveNoise(power, channel.noisePower)) continue;
      const auto explains = [&](const Channel& other) {
        const auto now = other.powers.begin() + frame;
        const float recent = *std::max_element(now - std::min(frame, kEchoFrames), now + 1);
        return &other != &channel && recent - kNoiseSwing * other.noisePower > power;
      };
      if (std::ranges::none_of(channels_, explains)) channel.ownPowers.push_back(power);
    }
  }
}

void Mixer::chooseGains() {
  for (Channel& channel : channels_) {
    if (channel.ownPowers.size() >= kMinSpeechFrames) channel.speechPower = percentile(channel.ownPowers, 0.8f);
  }
  const float loudest = std::ranges::max_element(channels_, {}, &Channel::speechPower)->speechPower;
  for (Channel& channel : channels_) {
    const bool quiet = channel.speechPower > 0 && loudest > kSimilarLevel * channel.speechPower;
    const float noiseAllows = loudest / (kMixOverRaisedNoise * std::max(channel.noisePower, kSilence));
    const float raise = quiet ? std::min(loudest / channel.speechPower, noiseAllows) : 1;
    channel.gain = std::sqrt(std::clamp(raise, 1.f, kMaxRaise));
  }
}

// A channel is turned over when it would cancel the sum of those before it.
void Mixer::mix(size_t start, size_t count) {
  std::vector<float> mono(count);
  for (Channel& channel : channels_) {
    const auto samples = std::span(channel.samples).subspan(start, count);
    const double scale = std::sqrt(dot(mono, mono) * dot(samples, samples));
    if (channel.sign * dot(mono, samples) < kOpposedCorrelation * scale) channel.sign = -channel.sign;
    const float weight = channel.sign * channel.gain / channels_.size();
    const size_t ramp = channel.weight == 0 ? 0 : std::min(kRampSamples, count);
    for (size_t i = 0; i < ramp; ++i) mono[i] += std::lerp(channel.weight, weight, 1.f * i / ramp) * samples[i];
    for (size_t i = ramp; i < count; ++i) mono[i] += weight * samples[i];
    channel.weight = weight;
  }
  output_.append(mono);
}

}  // namespace syrinx::audio
