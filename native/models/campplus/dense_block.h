#pragma once

#include "models/loader.h"

namespace syrinx::campplus {

// Layers that each add channels made from all those before, and then a layer that halves the channels.
class DenseBlock {
 public:
  struct Layout {
    int layers;
    int dilation;
  };

  // `number` counts from 1.
  DenseBlock(Loader& loader, int number, int inputs, Layout layout);

  int outputs() const { return transit_->shape.outputs; }
  Tensor apply(const Tensor& x) const;

 private:
  struct Layer {
    Pointwise norm;
    Filter bottleneck, local, squeeze, gate;
  };

  void grow(const Layer& layer, const Tensor& x, const Tensor& added) const;

  Ops& ops_;
  std::vector<Layer> layers_;
  Pointwise transitNorm_;
  Filter transit_;
};

}  // namespace syrinx::campplus
