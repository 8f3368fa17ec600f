#include <algorithm>

#include "cpu/kernels/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/products.cpp"
#include <hwy/foreach_target.h>

#include "cpu/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace syrinx::cpu::HWY_NAMESPACE {
namespace {

constexpr int kRows = ProductKernels::kRows;
// With kRows, as many sums as the registers hold.
constexpr int kWidestPanel = kLanes == 16 ? 4 : 2;

template <bool kPairs>
HWY_INLINE Vec<Full> accumulate(Vec<Full> sum, Vec<Full> left, Vec<Full> right) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  if constexpr (kPairs) {
    auto raw = sum.raw;
    asm("vdpbf16ps %2, %1, %0" : "+v"(raw) : "v"(left.raw), "v"(right.raw));  // Highway 1.0 only emulates it.
    return {raw};
  }
#endif
  return MulAdd(left, right, sum);
}

template <bool kPairs, int kVectors>
void multiplyFrom(int first, Block a, Block b, Block c) {
  const Full d;
  const float* rows[kRows];
  for (int row = 0; row < kRows; ++row) rows[row] = a.row(std::min(row, a.rows - 1));
  for (; first + kVectors * kLanes <= b.channels; first += kVectors * kLanes) {
    Vec<Full> sums[kRows][kVectors];
    for (auto& row : sums) {
      for (auto& sum : row) sum = Zero(d);
    }
    const float* panel = b.data + first;
    for (int depth = 0; depth < b.rows; ++depth, panel += b.stride) {
      Vec<Full> right[kVectors];
      for (int at = 0; at < kVectors; ++at) right[at] = LoadU(d, panel + at * kLanes);
#pragma GCC unroll 6
      for (int row = 0; row < kRows; ++row) {
        const auto left = Set(d, rows[row][depth]);
        for (int at = 0; at < kVectors; ++at) sums[row][at] = accumulate<kPairs>(sums[row][at], left, right[at]);
      }
    }
#pragma GCC unroll 6
    for (int row = 0; row < kRows; ++row) {
      if (row >= a.rows) continue;
      for (int at = 0; at < kVectors; ++at) StoreU(sums[row][at], d, c.row(row) + first + at * kLanes);
    }
  }
  if constexpr (kVectors > 1) multiplyFrom<kPairs, kVectors - 1>(first, a, b, c);
}

template <bool kPairs>
void multiply(Block a, Block b, Block c) {
  multiplyFrom<kPairs, kWidestPanel>(0, a, b, c);
}

// Adds kTerms rows at a time, so that b is read in the order of its memory.
template <int kTerms>
void mixRowsFrom(int first, const float* factors, Block b, const float* start, float* y) {
  for (; first + kTerms <= b.rows; first += kTerms, start = y) {
    float group[kTerms];
    std::copy_n(factors + first, kTerms, group);
    forEachVector(b.channels, [&](auto d, int at) HWY_ATTR {
      auto sum = LoadU(d, start + at);
      for (int term = 0; term < kTerms; ++term)
        sum = MulAdd(Set(d, group[term]), LoadU(d, b.row(first + term) + at), sum);
      StoreU(sum, d, y + at);
    });
  }
  if constexpr (kTerms > 1) mixRowsFrom<1>(first, factors, b, start, y);
}

void mixRows(const float* factors, Block b, const float* start, float* y) { mixRowsFrom<8>(0, factors, b, start, y); }

void sumProducts(const float* const* a, const float* const* b, int terms, int channels, const float* start, float* y) {
  forEachVector(channels, [&](auto d, int at) HWY_ATTR {
    auto sum = LoadU(d, start + at);
    for (int term = 0; term < terms; ++term) sum = MulAdd(LoadU(d, a[term] + at), LoadU(d, b[term] + at), sum);
    StoreU(sum, d, y + at);
  });
}

ProductKernels products() { return {multiply<false>, multiply<true>, mixRows, sumProducts}; }

}  // namespace
}  // namespace syrinx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace syrinx::cpu {
HWY_EXPORT(products);
ProductKernels productKernels() { return HWY_DYNAMIC_DISPATCH(products)(); }
}  // namespace syrinx::cpu
#endif
