#include <algorithm>

#include "cpu/kernels/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/conversions.cpp"
#include <hwy/foreach_target.h>

#include "cpu/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace syrinx::cpu::HWY_NAMESPACE {
namespace {

// In the low half of each lane. Rounds to nearest even; Highway's own conversion truncates.
template <typename D>
HWY_INLINE auto loadBf16(D d, const float* x) {
  const RebindToUnsigned<D> words;
  const auto bits = BitCast(words, LoadU(d, x));
  return ShiftRight<16>(bits + Set(words, 0x7fff) + And(ShiftRight<16>(bits), Set(words, 1)));
}

void toBf16(Block x, uint16_t* y, int stride) {
  for (int row = 0; row < x.rows; ++row, y += stride) {
    const float* const in = x.row(row);
    forEachVector(x.channels, [&](auto d, int at) HWY_ATTR {
      const Rebind<uint16_t, decltype(d)> halves;
      StoreU(DemoteTo(halves, BitCast(RebindToSigned<decltype(d)>(), loadBf16(d, in + at))), halves, y + at);
    });
  }
}

void toBf16RowPairs(Block x, Block y) {
  for (int row = 0; row < x.rows; row += 2) {
    const float *const first = x.row(row), *const second = row + 1 < x.rows ? x.row(row + 1) : nullptr;
    float* const out = y.row(row / 2);
    forEachVector(x.channels, [&](auto d, int at) HWY_ATTR {
      auto pairs = loadBf16(d, first + at);
      if (second) pairs = Or(pairs, ShiftLeft<16>(loadBf16(d, second + at)));
      StoreU(BitCast(d, pairs), d, out + at);
    });
  }
}

// Rounds, and saturates to 0 … 255.
template <typename D>
HWY_INLINE void storeBytes(D d, Vec<D> values, uint8_t* y) {
  const Rebind<uint8_t, D> bytes;
  const RebindToSigned<D> integers;
  // Adding 2²³ leaves the nearest whole number in the low bits.
  const auto shifted = Clamp(values, Zero(d), Set(d, 255.f)) + Set(d, 8388608.f);
  StoreU(U8FromU32(BitCast(RebindToUnsigned<D>(), And(BitCast(integers, shifted), Set(integers, 255)))), bytes, y);
}

void toBytesByRow(Block x, uint8_t* y, int stride, RowScale* scales) {
  for (int row = 0; row < x.rows; ++row, y += stride) {
    const float* const in = x.row(row);
    const Extremes range = extremes(in, x.channels);
    const float step = std::max((range.high - range.low) / 255, 1e-30f), inverse = 1 / step;
    scales[row] = {range.low, step};
    forEachVector(x.channels, [&](auto d, int at) HWY_ATTR {
      storeBytes(d, (LoadU(d, in + at) - Set(d, range.low)) * Set(d, inverse), y + at);
    });
  }
}

void toBytesByChannel(Block x, const float* inverseSteps, const float* zeros, uint8_t* y, int stride) {
  for (int row = 0; row < x.rows; ++row, y += stride) {
    const float* const in = x.row(row);
    forEachVector(x.channels, [&](auto d, int at) HWY_ATTR {
      storeBytes(d, MulAdd(LoadU(d, in + at), LoadU(d, inverseSteps + at), LoadU(d, zeros + at)), y + at);
    });
  }
}

void finish(Block sums, const Finish& settings, Block y) {
  const Finish how = settings;  // A local copy stays in registers across the stores.
  for (int row = 0; row < y.rows; ++row) {
    const float* const in = sums.row(row);
    const float* const residual = how.residual ? how.residual->row(row) : nullptr;
    const RowScale scale = how.rowScales ? how.rowScales[row] : RowScale{0, 1};
    float* const out = y.row(row);
    forEachVector(y.channels, [&](auto d, int at) HWY_ATTR {
      auto value = LoadU(d, in + at);
      if (how.weightSteps) {
        value = ConvertTo(d, BitCast(RebindToSigned<decltype(d)>(), value));
        if (how.rowScales) value = MulAdd(value, Set(d, scale.step), Set(d, scale.low) * LoadU(d, how.weightSums + at));
        value *= LoadU(d, how.weightSteps + at);
      }
      value += LoadU(d, how.bias + at);
      if (residual) value += LoadU(d, residual + at);
      StoreU(value * Set(d, how.gain), d, out + at);
    });
  }
}

ConversionKernels conversions() { return {toBf16, toBf16RowPairs, toBytesByRow, toBytesByChannel, finish}; }

}  // namespace
}  // namespace syrinx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace syrinx::cpu {
HWY_EXPORT(conversions);
ConversionKernels conversionKernels() { return HWY_DYNAMIC_DISPATCH(conversions)(); }
}  // namespace syrinx::cpu
#endif
