#pragma once

#include "cpu/filter.h"

namespace syrinx::cpu {

// A whole Fusion in two passes. The first normalises, activates and narrows the input; the second multiplies it tile by
// tile, and finishes each tile while it is in cache. `y` has the output's rows and sequences.
void convolve(ThreadPool& pool, const Tensor& x, const PanelFilter& filter, const Fusion& fusion, const Tensor& y);

}  // namespace syrinx::cpu
