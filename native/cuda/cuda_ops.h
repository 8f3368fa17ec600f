#pragma once

#include "core/ops.h"
#include "cuda/gpu.h"

namespace syrinx {

// The ops take no more than `memoryLimit` bytes of the GPU. The driver and the libraries take some more.
std::unique_ptr<Ops> makeCudaOps(std::shared_ptr<cuda::Gpu> gpu, size_t memoryLimit = SIZE_MAX);

}  // namespace syrinx
