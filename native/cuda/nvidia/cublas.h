#pragma once

#include <cuda_runtime_api.h>

#include "cuda/gpu.h"

namespace syrinx::cuda {

// Throws if cuBLASLt cannot be opened.
std::string cublasVersion();

// Matrix products on one stream.
class Cublas {
 public:
  Cublas(cudaStream_t stream, void* workspace);
  ~Cublas();

  void run(const Product& product);

 private:
  struct State;
  const std::unique_ptr<State> state_;
};

}  // namespace syrinx::cuda
