// Included once for each Highway target, so its guard toggles.
#if defined(SYRINX_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SYRINX_VECTORS_INL_H
#undef SYRINX_VECTORS_INL_H
#else
#define SYRINX_VECTORS_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace syrinx::cpu::HWY_NAMESPACE {

using namespace hwy::HWY_NAMESPACE;
using Full = ScalableTag<float>;
using Single = CappedTag<float, 1>;
constexpr int kLanes = MaxLanes(Full());

// Calls visit(tag, index) on whole vectors, then on each value that is left.
template <typename Visit>
HWY_INLINE void forEachVector(int count, const Visit& visit) {
  int index = 0;
  for (; index + kLanes <= count; index += kLanes) visit(Full(), index);
  for (; index < count; ++index) visit(Single(), index);
}

// The sum of term(tag, index) over the same walk.
template <typename Term>
HWY_INLINE float sumOver(int count, const Term& term) {
  auto whole = Zero(Full());
  float rest = 0;
  int index = 0;
  for (; index + kLanes <= count; index += kLanes) whole += term(Full(), index);
  for (; index < count; ++index) rest += GetLane(term(Single(), index));
  return GetLane(SumOfLanes(Full(), whole)) + rest;
}

struct Extremes {
  float low, high;
};

HWY_INLINE Extremes extremes(const float* values, int count) {
  auto low = Set(Full(), values[0]), high = low;
  const auto include = [&](auto value) HWY_ATTR { low = Min(low, value), high = Max(high, value); };
  int index = 0;
  for (; index + 2 * kLanes <= count; index += 2 * kLanes) {  // In pairs, to halve the chain of dependent steps.
    const auto one = LoadU(Full(), values + index), other = LoadU(Full(), values + index + kLanes);
    low = Min(low, Min(one, other)), high = Max(high, Max(one, other));
  }
  for (; index + kLanes <= count; index += kLanes) include(LoadU(Full(), values + index));
  for (; index < count; ++index) include(Set(Full(), values[index]));
  return {GetLane(MinOfLanes(Full(), low)), GetLane(MaxOfLanes(Full(), high))};
}

// Horner's rule, from the constant term up.
template <typename D, typename... Rest>
HWY_INLINE Vec<D> polynomial(D d, Vec<D> x, float first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return Set(d, first);
  } else {
    return MulAdd(polynomial(d, x, rest...), x, Set(d, first));
  }
}

// Half the instructions of Highway's Exp, by saturating near the ends of fp32's range. Good to about 1e-6.
template <typename D>
HWY_INLINE Vec<D> exponential(D d, Vec<D> x) {
  const RebindToSigned<D> integers;
  const auto power = Clamp(x * Set(d, 1.44269504f), Set(d, -125.f), Set(d, 125.f));
  // Adding 1.5 · 2²³ rounds to a whole number, which then sits in the low bits.
  const auto magic = Set(d, 12582912.f), rounded = power + magic;
  const auto fraction = polynomial(d, power - (rounded - magic), 1.f, 0.693147181f, 0.240226507f, 0.0555041087f,
                                   0.00961812911f, 0.00133335581f, 0.000154035304f);
  return BitCast(d, BitCast(integers, fraction) + ShiftLeft<23>(BitCast(integers, rounded)));
}

// x · sigmoid(gate)
template <typename D>
HWY_INLINE Vec<D> gated(D d, Vec<D> x, Vec<D> gate) {
  return x / (Set(d, 1.f) + exponential(d, Neg(gate)));
}

}  // namespace syrinx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
