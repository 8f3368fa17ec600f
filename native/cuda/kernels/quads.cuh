#pragma once

#include "cuda/kernels/threads.cuh"

// Four neighbouring channels, which a thread reads or writes with one instruction where their address allows.
namespace syrinx::cuda {

constexpr int kQuad = 4;

template <typename Element>
struct alignas(kQuad * sizeof(Element)) QuadOf {
  Element values[kQuad];
};

using Quad = QuadOf<float>;

template <typename Value>
__device__ __forceinline__ Quad makeQuad(Value value) {
  return {{value(0), value(1), value(2), value(3)}};
}

template <typename Element>
__device__ __forceinline__ bool isWholeQuad(const Element* at, int count) {
  return count >= kQuad && reinterpret_cast<uintptr_t>(at) % sizeof(QuadOf<Element>) == 0;
}

// Zeros follow the first `count`.
template <typename Element>
__device__ __forceinline__ Quad load(const Element* at, int count) {
  if (!isWholeQuad(at, count)) return makeQuad([&](int n) { return n < count ? static_cast<float>(at[n]) : 0.f; });
  const auto whole = *reinterpret_cast<const QuadOf<Element>*>(at);
  return makeQuad([&](int n) { return static_cast<float>(whole.values[n]); });
}

template <typename Element>
__device__ __forceinline__ void store(Element* at, int count, const QuadOf<Element>& quad) {
  if (isWholeQuad(at, count)) {
    *reinterpret_cast<QuadOf<Element>*>(at) = quad;
    return;
  }
#pragma unroll
  for (int n = 0; n < kQuad; ++n) {
    if (n < count) at[n] = quad.values[n];
  }
}

// Saturates, since one infinity would spoil every sum that it joined.
__device__ __forceinline__ __half toHalf(float value) {
  return __float2half_rn(fabsf(value) > kLargestHalf ? copysignf(kLargestHalf, value) : value);
}

template <typename Element = float>
__device__ __forceinline__ Element* rowOf(const Matrix& x, int row) {
  return static_cast<Element*>(x.data) + row * x.stride;
}

__device__ __forceinline__ Quad load(const Matrix& x, int row, int channel, int count) {
  return x.half ? load(rowOf<__half>(x, row) + channel, count) : load(rowOf(x, row) + channel, count);
}

__device__ __forceinline__ void store(const Matrix& y, int row, int channel, int count, const Quad& quad) {
  if (!y.half) return store(rowOf(y, row) + channel, count, quad);
  const float* const wide = quad.values;
  store<__half>(rowOf<__half>(y, row) + channel, count,
                {{toHalf(wide[0]), toHalf(wide[1]), toHalf(wide[2]), toHalf(wide[3])}});
}

// The intrinsics keep the compiler from fusing these differently from one kernel to the next.
__device__ __forceinline__ Quad operator+(const Quad& a, const Quad& b) {
  return makeQuad([&](int n) { return __fadd_rn(a.values[n], b.values[n]); });
}

__device__ __forceinline__ Quad operator*(const Quad& a, const Quad& b) {
  return makeQuad([&](int n) { return __fmul_rn(a.values[n], b.values[n]); });
}

__device__ __forceinline__ Quad fourOf(float value) { return {{value, value, value, value}}; }

__device__ __forceinline__ float sumOf(const Quad& quad) {
  return (quad.values[0] + quad.values[1]) + (quad.values[2] + quad.values[3]);
}

__device__ __forceinline__ float sigmoid(float x) { return 1 / (1 + expf(-x)); }

}  // namespace syrinx::cuda
