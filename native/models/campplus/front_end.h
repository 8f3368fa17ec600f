#pragma once

#include "models/campplus/features.h"
#include "models/loader.h"

namespace syrinx::campplus {

// The residual network over time and frequency, and the layer that turns its bands into channels at half the rate.
class FrontEnd {
 public:
  static constexpr int kOutputs = 128;

  explicit FrontEnd(Loader& loader);

  Tensor apply(const Tensor& features) const;

 private:
  // Frames × channels, for each band.
  using Bands = std::vector<Tensor>;

  struct Block {
    Filter first, second;
    Filter shortcut;  // Only in a block that halves the bands.
  };

  Bands apply(const Block& block, const Bands& x) const;
  Tensor around(const Bands& x, size_t band) const;

  Ops& ops_;
  Depthwise first_;
  std::vector<Block> blocks_;
  Filter last_, merge_;
};

}  // namespace syrinx::campplus
