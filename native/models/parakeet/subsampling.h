#pragma once

#include <array>

#include "models/loader.h"
#include "models/parakeet/config.h"

namespace syrinx::parakeet {

// Three strided 2-D convolutions, which turn eight mel frames into one frame of the encoder.
class Subsampling {
 public:
  Subsampling(Loader& loader, const Config& config);

  Tensor apply(const Tensor& features) const;

 private:
  struct Separable {
    Depthwise depthwise;
    Filter pointwise;
  };

  Tensor convolve(const Tensor& features) const;

  Ops& ops_;
  int window_;  // In frames of the encoder.
  Depthwise first_;
  std::array<Separable, 2> rest_;
  Filter projection_;
};

}  // namespace syrinx::parakeet
