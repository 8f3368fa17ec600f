#pragma once

#include "cuda/gpu.h"

// What cuBLASLt and cuDNN are asked to do, done on the processor with the same roundings.
namespace syrinx::cuda::emulator {

void run(const Product& product);
void run(const Convolution& convolution);
void run(const Attention& attention);

}  // namespace syrinx::cuda::emulator
