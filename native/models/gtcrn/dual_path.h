#pragma once

#include "models/gtcrn/layers.h"

namespace syrinx::gtcrn {

// DPGRNN: recurrence up and down the bands of each frame, and then along time in each band.
class DualPath {
 public:
  // `index` is 0 or 1.
  DualPath(Loader& loader, int index);

  Tensor apply(const Tensor& x) const;

 private:
  Tensor addNormalized(const Tensor& x, const Tensor& y, const LayerNorm& norm) const;

  Ops& ops_;
  Grus acrossBands_, alongTime_;
  Filter bandProjection_, timeProjection_;
  LayerNorm bandNorm_, timeNorm_;
};

}  // namespace syrinx::gtcrn
