#pragma once

#include <math.h>

#include <algorithm>

// Takes the place of NVIDIA's header, and adds what nvcc builds in, so that the kernels compile as plain C++.

#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(threads)
// A block's threads are fibers of one real thread, which runs one block at a time.
#define __shared__ static thread_local

struct Extent {
  unsigned x;
};

inline thread_local Extent threadIdx, blockIdx, blockDim;

void __syncthreads();
float __shfl_xor_sync(unsigned mask, float value, int flip);

using __half = _Float16;
using std::min;

inline __half __float2half_rn(float value) { return static_cast<__half>(value); }
inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float rsqrtf(float value) { return 1 / sqrtf(value); }
