#pragma once

#include <cuda_runtime_api.h>

#include <shared_mutex>

#include "cuda/gpu.h"

namespace syrinx::cuda {

// Throws for any status but success.
void check(cudaError_t status);

// Freeing memory waits for the whole GPU, which the driver forbids while a stream is being captured. So a capture holds
// this shared, and whatever frees holds it alone.
std::shared_mutex& captureMutex();

std::unique_ptr<Stream> openStream(int gpu, void* workspace);

}  // namespace syrinx::cuda
