#pragma once

#include <utility>

#include "core/model.h"
#include "models/piper/voice.h"

namespace syrinx::piper {

// One sentence being spoken. Its steps are the plan, each coupling of the flow, and then one window after another.
class Synthesis final : public Task {
 public:
  Synthesis(const Voice& voice, Spelling spelling, Tensor speaker, float speed);

  void step(std::span<Task* const> batch) override;
  bool finished() const override { return frames_ && next_ == frames_.rows(); }
  std::vector<float> takeAudio() override { return std::exchange(audio_, {}); }
  std::vector<float> takeTiming() override { return std::exchange(timing_, {}); }

 private:
  void plan();
  void time(const std::vector<int>& frames);
  void advanceFlow();
  void renderWindow();

  const Voice& voice_;
  Ops& ops_;
  const Spelling spelling_;
  const Tensor speaker_;
  // Slow speech has longer tokens. Fast speech is planned at normal tempo and loses frames after the flow, since most
  // tokens last only a frame or two, and the flow slurs any that are shorter than those it was trained on.
  const double stretch_, haste_;
  Flow::Halves latents_;
  int couplings_ = 0;
  Tensor frames_;
  int next_ = 0;
  Resampler::Stream resampled_;
  std::vector<float> audio_, timing_;
};

}  // namespace syrinx::piper
