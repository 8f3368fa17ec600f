#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

namespace syrinx::cuda {

// Rounds up to one of few sizes, so that plans, graphs and blocks of memory get used again: a power of two up to 256,
// and then one of four in each octave.
template <typename Size>
constexpr Size bucket(Size size) {
  const size_t wanted = static_cast<size_t>(size), step = std::bit_floor(wanted) / 4;
  return static_cast<Size>(wanted <= 256 ? std::bit_ceil(wanted) : (wanted + step - 1) / step * step);
}

// Tensor cores take matrices whose sides are multiples of this.
constexpr int kSide = 8;
// The libraries' plans count on addresses that are multiples of this.
constexpr size_t kAlignment = 256;

constexpr int bucketRows(int rows) { return bucket(std::max(rows, kSide)); }
constexpr size_t aligned(size_t bytes) { return (bytes + kAlignment - 1) / kAlignment * kAlignment; }
constexpr size_t elementBytes(bool half) { return half ? 2 : 4; }

}  // namespace syrinx::cuda
