#pragma once

#include <utility>

#include "core/model.h"
#include "models/kokoro/forecast.h"

namespace syrinx::kokoro {

// One sentence being spoken. Its steps are the parts of the plan, the blocks of the vocoder's first stage if there is
// time to take that whole, and then one window of audio after another.
class Synthesis final : public Task {
 public:
  struct Parts {
    Ops& ops;
    const Vocoder& vocoder;
    // Without it, the sentence is rendered in one piece with its silences, as the reference does.
    const Forecast* forecast;
  };

  Synthesis(Parts parts, Plan plan, Delivery delivery);

  void step(std::span<Task* const> batch) override;
  bool finished() const override { return finished_; }
  std::vector<float> takeAudio() override { return std::exchange(audio_, {}); }
  std::vector<float> takeTiming() override { return std::exchange(timing_, {}); }

 private:
  bool takesFirstStageWhole() const;
  void prepareWindows();
  void renderWindow();
  void startAtOnset();
  void time(Span frames);

  const Parts parts_;
  Plan plan_;
  const Delivery delivery_;
  const int breadth_;
  Vocoder::FirstStage firstStage_;
  std::vector<Pointwise> activations_;  // From the forecast, or from a survey.
  Span spoken_;
  int next_ = 0;
  int window_;
  size_t skippedSamples_ = 0;
  bool finished_ = false;
  std::vector<float> audio_, timing_;
};

}  // namespace syrinx::kokoro
