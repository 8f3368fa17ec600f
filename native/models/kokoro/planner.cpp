#include "models/kokoro/planner.h"

#include <algorithm>
#include <cmath>

#include "core/require.h"
#include "models/kokoro/intonation.h"
#include "models/vocoding.h"

namespace syrinx::kokoro {
namespace {

constexpr int kBoundary = 0;  // The symbol at both ends of a sentence.

constexpr int kFramesPerBeat = 2;

}  // namespace

Plan::Plan(const Planner& planner, std::span<const int> phonemes, Style style, float speed, float haste)
    : planner_(planner),
      phonemes_(phonemes.size() + 2, kBoundary),
      style_(std::move(style)),
      speed_(speed),
      haste_(haste) {
  require(speed >= 0.25f && speed * haste <= 4, "speed must be between 0.25 and 4");
  std::ranges::copy(phonemes, phonemes_.begin() + 1);
}

void Plan::advance() {
  if (!rhythm_.context) {
    timbre_ = planner_.ops.upload(style_.timbre, kStyleChannels);
    manner_ = planner_.ops.upload(style_.manner, kStyleChannels);
    rhythm_ = planner_.prosody.planRhythm(phonemes_, manner_, speed_);
  } else if (!contours_.pitch) {
    contours_ = planner_.prosody.planContours(rhythm_, manner_);
    contours_.pitch = intone(planner_.ops, contours_.pitch, style_.intonation);
  } else {
    Tensor frames = planner_.decoder.decode(phonemes_, rhythm_, contours_, timbre_);
    if (haste_ > 1) hasten(frames);
    input_ = {frames, Excitation::follow(planner_.ops.download(contours_.pitch))};
  }
}

void Plan::hasten(Tensor& frames) {
  const std::vector<int> kept = keptRows(frames.rows(), haste_);
  for (Tensor* rows : {&frames, &contours_.pitch, &contours_.energy}) *rows = planner_.ops.gather(*rows, kept);
}

Span Plan::spokenFrames() const {
  // Planned energy is about -9 in silence and 8 in vowels. In all English voices, what lies outside the frames above
  // this level and their margin stays below -50 dB.
  constexpr float kAudible = -5;
  constexpr int kMargin = 2;
  const std::vector<float> energy = planner_.ops.download(contours_.energy);
  const auto audible = [](float level) { return level > kAudible; };
  const int begin = static_cast<int>(std::find_if(energy.begin(), energy.end(), audible) - energy.begin());
  const int end = static_cast<int>(energy.rend() - std::find_if(energy.rbegin(), energy.rend(), audible));
  return begin < end ? Span{begin, end}.widened(kMargin).within(allFrames()) : allFrames();
}

// The model sounds each phoneme in the beats that it gave to the one before, and the first in the opening silence.
std::vector<int> Plan::onsets() const {
  const std::vector<int>& beats = rhythm_.phonemeOfBeat;
  std::vector<int> frames;
  for (int symbol = 0; symbol + 1 < std::ssize(phonemes_); ++symbol) {
    const auto beat = std::ranges::lower_bound(beats, symbol) - beats.begin();
    frames.push_back(static_cast<int>(std::lrint(beat * kFramesPerBeat / haste_)));
  }
  frames[0] = std::min(spokenFrames().begin, frames[1]);
  return frames;
}

}  // namespace syrinx::kokoro
