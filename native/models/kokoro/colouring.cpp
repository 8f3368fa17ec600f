#include "models/kokoro/colouring.h"

#include <cmath>
#include <optional>
#include <utility>

#include "core/require.h"

namespace syrinx::kokoro {
namespace {

constexpr int kStepsPerUnit = 100;

}  // namespace

class Colouring::Coloured final : public Task {
 public:
  Coloured(const Colouring& colouring, std::unique_ptr<Task> speech, float formants, std::vector<float> gains)
      : colouring_(colouring), speech_(std::move(speech)), formants_(formants), gains_(std::move(gains)) {}

  void step(std::span<Task* const>) override {
    // Designing the filters is work for the engine's threads.
    if (!equalizer_) {
      stream_.emplace(colouring_.resamplerFor(formants_));
      equalizer_.emplace(gains_);
    }
    Task* const alone = speech_.get();
    speech_->step({&alone, 1});
    audio_ = equalizer_->push(stream_->push(speech_->takeAudio(), finished()), finished());
  }

  bool finished() const override { return speech_->finished(); }
  std::vector<float> takeAudio() override { return std::exchange(audio_, {}); }

  std::vector<float> takeTiming() override {
    std::vector<float> timing = speech_->takeTiming();
    for (float& seconds : timing) seconds /= formants_;
    return timing;
  }

 private:
  const Colouring& colouring_;
  const std::unique_ptr<Task> speech_;
  const float formants_;
  const std::vector<float> gains_;
  std::optional<Resampler::Stream> stream_;
  std::optional<Equalizer> equalizer_;
  std::vector<float> audio_;
};

float Colouring::nearestFactor(float formants) {
  require(formants >= 0.75f && formants <= 1.25f, "the factor on formants must be between 0.75 and 1.25");
  return std::round(formants * kStepsPerUnit) / kStepsPerUnit;
}

std::unique_ptr<Task> Colouring::apply(std::unique_ptr<Task> speech, float formants, std::vector<float> gains) const {
  if (formants == 1 && gains.empty()) return speech;
  return std::make_unique<Coloured>(*this, std::move(speech), formants, std::move(gains));
}

const Resampler& Colouring::resamplerFor(float formants) const {
  const int rate = static_cast<int>(std::lround(formants * kStepsPerUnit)) * (kSynthesisRate / kStepsPerUnit);
  const std::lock_guard lock(mutex_);
  return resamplers_.try_emplace(rate, ops_, rate, kSynthesisRate).first->second;
}

}  // namespace syrinx::kokoro
