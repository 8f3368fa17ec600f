#pragma once

#include "cuda/gpu.h"
#include "cuda/nvidia/cudnn_descriptor.h"

// An operation's tensors have the ids 1, 2, 3 and so on, in the order of its addresses.
namespace syrinx::cuda {

Descriptor operationOf(const ConvolutionShape& shape);
Descriptor operationOf(const AttentionShape& shape);

inline std::vector<void*> addressesOf(const Convolution& c) { return {c.x, c.weights, c.y}; }
inline std::vector<void*> addressesOf(const Attention& a) {
  return {a.queries, a.keys, a.values, a.y, a.lengths, a.lengths};
}

}  // namespace syrinx::cuda
