#pragma once

#include <algorithm>

#include "models/kokoro/excitation.h"
#include "models/kokoro/layers.h"

namespace syrinx::kokoro {

// The iSTFTNet generator, which is nine tenths of Kokoro's work. Each of its residual convolutions, here called a unit,
// follows an instance norm. Given those norms, a sample depends only on the frames near it, so any window of a sentence
// can be rendered by itself and joins its neighbours exactly.
class Vocoder {
 public:
  static constexpr int kUnits = 48;
  static constexpr int kFirstStageUnits = kUnits / 2;

  struct Input {
    Tensor frames;
    Excitation::Track track;
  };

  // The first of the two stages, worked out over a whole sentence.
  struct FirstStage {
    Tensor input, output;
    int blocks = 0;

    bool complete() const;
  };

  // The function that comes before a unit, given the unit's input within the window.
  using Activations = std::function<Pointwise(int unit, const Tensor& x)>;

  // For each unit, the range of each channel after that function.
  struct Ranges {
    std::function<std::vector<ChannelRange>(int unit)> of;
    std::string version;
  };

  // The units are in int8 when their ranges are known.
  Vocoder(Loader& loader, const Ranges* ranges);

  // With the channels of all units side by side. Those of the second stage have half as many.
  static constexpr int firstChannelOf(int unit) { return (unit + std::min(unit, kFirstStageUnits)) * kChannels / 4; }

  // The function for a unit whose input has these statistics over the sentence.
  Pointwise activation(int unit, const Tensor& style, const Tensor& statistics) const;
  // Takes the first stage one block further.
  void advance(FirstStage& stage, const Input& input, const Activations& activations) const;
  // Runs the second stage on short excerpts from all through the sentence, end to end, and keeps nothing. What
  // `activations` sees on the way has about the statistics of the whole.
  void survey(const Input& input, const Activations& activations, const Tensor& firstStage) const;
  // Starts from the first stage's output if that is given.
  std::vector<float> render(const Input& input, Span frames, const Activations& activations,
                            const Tensor& firstStage = {}) const;

 private:
  struct Unit {
    StyledNorm norm;
    Tensor alpha;
    Filter filter;
  };

  // Multiplies the rate, adds the excitation, and averages three residual blocks.
  struct Stage {
    int factor;
    int firstUnit;
    Filter upsample, excite;
  };

  // Some consecutive rows of a longer signal.
  class Rendering;

  void loadBlock(Loader& loader, const std::string& name, int taps, const Ranges* ranges);

  Ops& ops_;
  Excitation excitation_;
  std::vector<Unit> units_;
  std::vector<Stage> stages_;
  Filter toSpectrum_, toSamples_;
};

}  // namespace syrinx::kokoro
