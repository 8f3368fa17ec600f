#pragma once

#include <cuda_fp16.h>

#include <type_traits>

#include "cuda/kernels/kernels.h"

// How threads start, find their work and pool their results.
namespace syrinx::cuda {

template <typename Arguments>
constexpr int kLargestBlock = std::is_same_v<Arguments, Recur> ? kMostThreads : kThreads;

template <typename Arguments>
__global__ void __launch_bounds__(kLargestBlock<Arguments>) enter(const void* __restrict__ address) {
  const auto& call = *static_cast<const Call<Arguments>*>(address);
  if (static_cast<int>(blockIdx.x) < call.blocks) run(call.arguments);
}

template <typename Arguments>
const void* kernelOf() {
  return reinterpret_cast<const void*>(&enter<Arguments>);
}

__device__ inline int ownThread() { return static_cast<int>(threadIdx.x); }
__device__ inline int ownBlock() { return static_cast<int>(blockIdx.x); }

// Each run of `lanes` threads gets the merger of its values. Every thread of the block must call it.
template <typename Merge>
__device__ float reduce(float value, int lanes, Merge merge) {
  for (int step = min(lanes, kWarp) / 2; step > 0; step /= 2) value = merge(value, __shfl_xor_sync(~0u, value, step));
  if (lanes <= kWarp) return value;

  __shared__ float ofWarp[kThreads / kWarp];
  __syncthreads();
  if (ownThread() % kWarp == 0) ofWarp[ownThread() / kWarp] = value;
  __syncthreads();
  const int warps = lanes / kWarp, first = ownThread() / lanes * warps;
  value = ofWarp[first];
  for (int warp = 1; warp < warps; ++warp) value = merge(value, ofWarp[first + warp]);
  return value;
}

__device__ inline float sumOver(int lanes, float value) {
  return reduce(value, lanes, [](float a, float b) { return a + b; });
}

__device__ inline float largestOver(int lanes, float value) {
  return reduce(value, lanes, [](float a, float b) { return fmaxf(a, b); });
}

// A thread's share of some Pieces.
struct Place {
  Piece piece;
  int overallRow;
  int row;  // Of the piece's `to`. A thread that is left over gets one beyond its end.
  int lane;

  __device__ explicit Place(const Pieces& pieces)
      : piece(pieces.first),
        overallRow(ownBlock() * (kThreads / pieces.lanes) + ownThread() / pieces.lanes),
        lane(ownThread() % pieces.lanes) {
    int low = 0;
    for (int high = pieces.count; high - low > 1;) {
      const int middle = (low + high) / 2;
      (pieces.all[middle].firstRow <= overallRow ? low : high) = middle;
    }
    if (low > 0) piece = pieces.all[low];
    row = overallRow - piece.firstRow;
  }

  __device__ bool isLeftOver() const { return row >= piece.to.rows; }
};

}  // namespace syrinx::cuda
