#pragma once

#include "core/ops.h"
#include "core/thread_pool.h"

namespace syrinx::cpu {

// `y` has the output's rows and sequences.
void convolveDepthwise(ThreadPool& pool, const Tensor& x, const Depthwise& filter, const Pointwise& after,
                       const Tensor& y);

}  // namespace syrinx::cpu
