#pragma once

#include "models/kokoro/decoder.h"
#include "models/kokoro/vocoder.h"
#include "models/kokoro/voices.h"

namespace syrinx::kokoro {

// The parts of Kokoro that take a sentence whole.
struct Planner {
  explicit Planner(Loader& loader) : ops(loader.ops()), prosody(loader), decoder(loader) {}

  Ops& ops;
  Prosody prosody;
  Decoder decoder;
};

// One sentence on its way from phonemes to the vocoder's input.
class Plan {
 public:
  // The sentence is planned at `speed`, and then made `haste` times shorter by leaving out frames.
  Plan(const Planner& planner, std::span<const int> phonemes, Style style, float speed, float haste = 1);

  // Does the next of three parts, so that other work can get in between.
  void advance();
  bool complete() const { return static_cast<bool>(input_.frames); }

  const Style& style() const { return style_; }
  const Tensor& timbre() const { return timbre_; }
  const Vocoder::Input& input() const { return input_; }
  Span allFrames() const { return {0, input_.frames.rows()}; }
  // Without the silence that the model puts before and after a sentence, about 0.8 s in all.
  Span spokenFrames() const;
  // The frame at which each phoneme begins to sound, and the last one ends.
  std::vector<int> onsets() const;

 private:
  void hasten(Tensor& frames);

  const Planner& planner_;
  std::vector<int> phonemes_;
  Style style_;
  Tensor timbre_, manner_;  // From the first part on, since a device must not hold up whoever makes the plan.
  float speed_, haste_;
  Rhythm rhythm_;
  Contours contours_;
  Vocoder::Input input_;
};

}  // namespace syrinx::kokoro
