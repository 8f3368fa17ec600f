#pragma once

#include "models/loader.h"

namespace syrinx {

// Once trained, a batch norm is a scale and a shift for each channel.
class BatchNorm {
 public:
  // As PyTorch stores it. One that is not `affine` has no weight or bias.
  BatchNorm(const Loader& loader, const std::string& name, int channels, bool affine = true);

  // The filter that does the work of this one and then of the norm.
  FilterWeights after(FilterWeights filter) const;
  // The norm, and then a ReLU.
  Pointwise rectified(Ops& ops) const;

 private:
  std::vector<float> scale_, shift_;
};

}  // namespace syrinx
