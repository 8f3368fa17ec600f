#pragma once

#include <array>

#include "models/gtcrn/dual_path.h"
#include "models/gtcrn/temporal_block.h"

namespace syrinx::gtcrn {

// The encoder, the two dual paths and the decoder, which is also given each of the encoder's outputs.
class Network {
 public:
  static constexpr int kStages = 10;

  // The features before the first stage, and the mask's logits after the last.
  struct State {
    Tensor x;
    std::vector<Tensor> skipped = {};
  };

  explicit Network(Loader& loader);

  void advance(int stage, State& state) const;

 private:
  struct Layer {
    Filter filter;
    Pointwise activation;
  };

  void narrow(State& state) const;
  void widen(State& state) const;
  Tensor withSkipped(State& state) const;

  Ops& ops_;
  Filter neighbours_;
  std::array<Layer, 2> halvings_, doublings_;
  std::vector<TemporalBlock> blocks_;
  std::array<DualPath, 2> paths_;
};

}  // namespace syrinx::gtcrn
