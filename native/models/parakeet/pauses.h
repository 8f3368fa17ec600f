#pragma once

#include "core/ops.h"

namespace syrinx::parakeet {

// Finds the encoder frames worth encoding: all but the middle of each pause. A frame counts as silent only if it is at
// the recording's noise floor in every band and far below its speech, so a faint or distant speaker is kept.
class Pauses {
 public:
  Pauses(Ops& ops, int melBins);

  // From log-mel frames, before they are normalised. In order, and never empty.
  std::vector<int> soundingFrames(const Tensor& logMel) const;

 private:
  Ops& ops_;
  Filter bandLevels_;
};

}  // namespace syrinx::parakeet
