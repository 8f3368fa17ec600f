#include "audio/recording.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace syrinx::audio {
namespace {

constexpr size_t kBlockSamples = 800 * kFrameSamples;

// Some programs write floats on the scale of 16- or 32-bit integers. A few stray values change nothing.
float gainToFullScale(const std::vector<float>& powers) {
  constexpr float kUsualLevel = 0.2f;
  const float loud = percentile(powers, 0.95f);
  return loud > 1 ? kUsualLevel / std::sqrt(loud) : 1;
}

}  // namespace

float powerOf(std::span<const float> samples) {
  return std::transform_reduce(samples.begin(), samples.end(), samples.begin(), 0.f) / samples.size();
}

float percentile(std::vector<float> values, float fraction) {
  if (values.empty()) return 0;
  const auto chosen = values.begin() + static_cast<ptrdiff_t>(fraction * (values.size() - 1));
  std::ranges::nth_element(values, chosen);
  return *chosen;
}

void Recording::append(std::span<const float> samples) {
  while (!samples.empty()) {
    if (size_ % kBlockSamples == 0) blocks_.emplace_back().reserve(kBlockSamples);
    auto& block = blocks_.back();
    const size_t count = std::min(samples.size(), kBlockSamples - block.size());
    block.insert(block.end(), samples.begin(), samples.begin() + count);
    samples = samples.subspan(count);
    size_ += count;
  }
}

std::vector<float> Recording::powers() const {
  std::vector<float> powers;
  for (const auto& block : blocks_) {
    for (size_t start = 0; start < block.size(); start += kFrameSamples) {
      powers.push_back(powerOf({block.data() + start, std::min(kFrameSamples, block.size() - start)}));
    }
  }
  return powers;
}

void Recording::silence(size_t frame) {
  auto& block = blocks_.at(frame * kFrameSamples / kBlockSamples);
  const size_t start = frame * kFrameSamples % kBlockSamples;
  std::fill_n(block.begin() + start, std::min(kFrameSamples, block.size() - start), 0.f);
}

void Recording::drain(const std::function<void(std::span<const float>)>& sink) {
  std::vector<float> powers = this->powers();
  const float gain = gainToFullScale(powers);
  for (auto& block : blocks_) {
    for (float& sample : block) sample = std::min(std::max(sample * gain, -1.f), 1.f);
    sink(std::exchange(block, {}));
  }
  for (float& power : powers) power = std::min(power * gain * gain, 1.f);
  sink(powers);
  *this = {};
}

}  // namespace syrinx::audio
