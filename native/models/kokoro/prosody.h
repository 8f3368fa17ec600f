#pragma once

#include "models/kokoro/albert.h"

namespace syrinx::kokoro {

// How long each phoneme lasts.
struct Rhythm {
  Tensor context;  // A row for each phoneme.
  // For each beat of 25 ms, the phoneme that sounds in it.
  std::vector<int> phonemeOfBeat;
};

// One value for each frame, which is half a beat.
struct Contours {
  Tensor pitch;  // Hertz.
  Tensor energy;
};

// Plans a whole sentence's durations, pitch and energy, all in fp32.
class Prosody {
 public:
  explicit Prosody(Loader& loader);

  Rhythm planRhythm(std::span<const int> phonemes, const Tensor& style, float speed) const;
  Contours planContours(const Rhythm& rhythm, const Tensor& style) const;

 private:
  struct ContextLayer {
    Lstm lstm;
    StyledNorm norm;
  };

  struct Contour {
    Contour(Loader& loader, const std::string& name);

    std::vector<StyledBlock> blocks;
    Filter projection;
  };

  Tensor draw(const Contour& contour, Tensor x, const Tensor& style) const;

  Ops& ops_;
  bool exact_;
  Albert albert_;
  std::vector<ContextLayer> context_;
  Lstm durationLstm_, contourLstm_;
  Filter durations_;
  Contour pitch_, energy_;
};

}  // namespace syrinx::kokoro
