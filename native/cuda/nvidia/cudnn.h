#pragma once

#include <cuda_runtime_api.h>

#include "cuda/gpu.h"

namespace syrinx::cuda {

// Convolutions and attention on one stream.
class Cudnn {
 public:
  virtual ~Cudnn() = default;

  virtual bool offers(const ConvolutionShape& shape) = 0;
  virtual bool offers(const AttentionShape& shape) = 0;
  // Only what it offers.
  virtual void run(const Convolution& convolution) = 0;
  virtual void run(const Attention& attention) = 0;
};

// Empty, and null, unless both the build and this machine have cuDNN.
std::string cudnnVersion();
std::unique_ptr<Cudnn> openCudnn(int gpu, cudaStream_t stream, void* workspace);

}  // namespace syrinx::cuda
