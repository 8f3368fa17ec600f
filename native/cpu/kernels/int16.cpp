#include "cpu/kernels/int16.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "cpu/processor.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/int16.cpp"
#include <hwy/foreach_target.h>

#include "cpu/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace syrinx::cpu::HWY_NAMESPACE {
namespace {

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2

using Sums = RebindToSigned<Full>;

// With two vectors of outputs for each row, as many as stay in registers.
constexpr int kRows = kLanes == 16 ? kInt16Pass : kInt16Pass / 2;

float peakOf(Block x, float slope) {
  const bool dense = x.stride == x.channels;
  float peak = 0;
  for (int row = 0; row < (dense ? 1 : x.rows); ++row) {
    const Extremes range = extremes(x.row(row), (dense ? x.rows : 1) * x.channels);
    peak = std::max({peak, range.high, -slope * range.low});
  }
  return peak;
}

// Highway's own conversions spend as long again on values out of range, which cannot occur here.
HWY_INLINE void storeRounded(Vec<Full> values, int16_t* y) {
#if HWY_TARGET == HWY_AVX2
  const __m256i whole = _mm256_cvtps_epi32(values.raw);
  _mm_storeu_si128(reinterpret_cast<__m128i*>(y),
                   _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1)));
#else
  _mm512_mask_cvtsepi32_storeu_epi16(y, 0xffff, _mm512_maskz_cvtps_epi32(0xffff, values.raw));
#endif
}

float toInt16(Block x, float slope, int limit, Planes into, int firstRow) {
  const Full d;
  const float step = std::max(peakOf(x, slope) / limit, 1e-30f);
  const auto above = Set(d, 1 / step), below = Set(d, slope / step);
  const auto stage = [&](const float* in, int16_t* out) HWY_ATTR {
    for (int at = 0; at < kPlaneChannels; at += kLanes) {
      const auto values = LoadU(d, in + at);
      storeRounded(Max(values * above, values * below), out + at);
    }
  };
  for (int plane = 0; plane < into.count; ++plane) {
    const int first = plane * kPlaneChannels, channels = x.channels - first;
    int16_t* out = into.row(plane, firstRow);
    float padded[kPlaneChannels] = {};
    for (int row = 0; row < x.rows; ++row, out += kPlaneChannels) {
      const float* const in = x.row(row) + first;
      stage(channels >= kPlaneChannels ? in : std::copy_n(in, channels, padded) - channels, out);
    }
  }
  return step;
}

// Adds the products of each pair. In assembly, because GCC 12 copies or spills the sums round the intrinsics.
template <bool kVnni>
HWY_INLINE Vec<Sums> accumulate(Vec<Sums> before, Vec<Sums> pairs, Vec<Sums> weights) {
  auto sum = before.raw, left = pairs.raw, right = weights.raw;
  if constexpr (!kVnni) {
    decltype(sum) products;
    asm("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+v"(sum), "=&v"(products) : "v"(left), "v"(right));
  } else if constexpr (kLanes == 16) {
    asm("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(left), "v"(right));
  } else {
    asm("%{vex%} vpdpwssd %2, %1, %0" : "+x"(sum) : "x"(left), "x"(right));
  }
  return {sum};
}

template <bool kVnni>
HWY_INLINE void multiplyPass(const Int16Product& product, int first, Block y) {
  const Full d;
  const Sums integers;
  Vec<Sums> sums[kRows][2];
  const int last = y.rows - 1;
#pragma GCC unroll 12
  for (int row = 0; row < kRows; ++row) {
    sums[row][0] = sums[row][1] = Zero(integers);
    for (int at = 0; at < 2 * kLanes; at += 16) __builtin_prefetch(y.row(std::min(first + row, last)) + at, 1);
  }
  const auto* weights = reinterpret_cast<const int32_t*>(product.weights);
  for (int plane = 0; plane < product.input.count; ++plane) {
    for (int tap = 0; tap < product.taps; ++tap) {
      const int16_t* input = product.input.row(plane, first + tap * product.dilation);
#pragma GCC unroll 2
      for (int pair = 0; pair < kPlaneChannels / 2; ++pair, input += 2, weights += 2 * kLanes) {
        const auto low = Load(integers, weights), high = Load(integers, weights + kLanes);
#pragma GCC unroll 12
        for (int row = 0; row < kRows; ++row) {
          int32_t both;
          std::memcpy(&both, input + row * kPlaneChannels, sizeof both);
          const auto repeated = Set(integers, both);
          sums[row][0] = accumulate<kVnni>(sums[row][0], repeated, low);
          sums[row][1] = accumulate<kVnni>(sums[row][1], repeated, high);
        }
      }
    }
  }
  const Block residual = product.residual ? *product.residual : Block{nullptr, 0, 0};
  const auto gain = Set(d, product.gain);
#pragma GCC unroll 2
  for (int half = 0; half < 2; ++half) {
    const int at = half * kLanes;
    const auto step = LoadU(d, product.weightSteps + at) * Set(d, product.inputStep);
    const auto bias = LoadU(d, product.bias + at);
#pragma GCC unroll 12
    for (int row = 0; row < kRows; ++row) {
      if (first + row > last) continue;
      auto value = MulAdd(ConvertTo(d, sums[row][half]), step, bias);
      if (residual.data) value += LoadU(d, residual.row(first + row) + at);
      StoreU(value * gain, d, y.row(first + row) + at);
    }
  }
}

template <bool kVnni>
void multiply(const Int16Product& product, Block y) {
  for (int first = 0; first < y.rows; first += kRows) multiplyPass<kVnni>(product, first, y);
}

Int16Kernels int16s() { return {2 * kLanes, toInt16, Processor::get().hasVnni() ? multiply<true> : multiply<false>}; }

#else

Int16Kernels int16s() { return {}; }

#endif

}  // namespace
}  // namespace syrinx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace syrinx::cpu {
HWY_EXPORT(int16s);
Int16Kernels int16Kernels() { return HWY_DYNAMIC_DISPATCH(int16s)(); }
}  // namespace syrinx::cpu
#endif
