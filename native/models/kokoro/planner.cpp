#include "models/kokoro/planner.h"

#include <algorithm>

#include "core/require.h"

namespace syrinx::kokoro {
namespace {

constexpr int kBoundary = 0;  // The symbol at both ends of a sentence.

int lengthOf(std::span<const int> phonemes) {
  require(!phonemes.empty() && phonemes.size() <= kMostPhonemes, "an utterance must have 1 to 510 phonemes");
  return static_cast<int>(phonemes.size());
}

}  // namespace

Plan::Plan(const Planner& planner, std::span<const int> phonemes, const Voice& voice, float speed)
    : planner_(planner),
      phonemes_(lengthOf(phonemes) + 2, kBoundary),
      timbre_(voice.timbre(lengthOf(phonemes))),
      manner_(voice.manner(lengthOf(phonemes))),
      speed_(speed) {
  require(speed >= 0.25f && speed <= 4, "speed must be between 0.25 and 4");
  std::ranges::copy(phonemes, phonemes_.begin() + 1);
}

void Plan::advance() {
  if (!rhythm_.context) {
    rhythm_ = planner_.prosody.planRhythm(phonemes_, manner_, speed_);
  } else if (!contours_.pitch) {
    contours_ = planner_.prosody.planContours(rhythm_, manner_);
  } else {
    input_ = {planner_.decoder.decode(phonemes_, rhythm_, contours_, timbre_),
              Excitation::follow(planner_.ops.download(contours_.pitch))};
  }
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

}  // namespace syrinx::kokoro
