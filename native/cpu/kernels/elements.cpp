#include <numbers>

#include "cpu/kernels/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/elements.cpp"
#include <hwy/foreach_target.h>

// After foreach_target.h, which includes this file again for each target.
#include <hwy/contrib/math/math-inl.h>

#include "cpu/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace syrinx::cpu::HWY_NAMESPACE {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

// sin² has period π, so no sign has to be kept and any argument is safe.
template <typename D>
HWY_INLINE Vec<D> sineSquared(D d, Vec<D> x) {
  const auto turns = x * Set(d, 1 / kPi);
  const auto rest = turns - Round(turns);
  const auto sine = rest * polynomial(d, rest * rest, 3.14159265f, -5.16771278f, 2.55016404f, -0.599264529f,
                                      0.0821458866f, -0.00737043095f);
  return sine * sine;
}

template <typename Activate>
HWY_INLINE void map(Block x, const Pointwise& function, Block y, const Activate& activate) {
  const float* const scale = function.scale.row(0);
  const float* const shift = function.shift.row(0);
  for (int row = 0; row < x.rows; ++row) {
    const float* const in = x.row(row);
    float* const out = y.row(row);
    forEachVector(x.channels, [&](auto d, int at) HWY_ATTR {
      auto value = LoadU(d, in + at);
      if (scale) value *= LoadU(d, scale + at);
      if (shift) value += LoadU(d, shift + at);
      StoreU(activate(d, value, at), d, out + at);
    });
  }
}

void pointwise(Block x, const Pointwise& function, Block y) {
  const float constant = function.constant;
  const auto apply = [&](const auto& activate) HWY_ATTR {
    map(x, function, y, [&](auto d, auto value, int) HWY_ATTR { return activate(d, value); });
  };
  switch (function.activation) {
    case Activation::kNone:
      return apply([](auto, auto v) HWY_ATTR { return v; });
    case Activation::kLeakyRelu:
      return apply([=](auto d, auto v) HWY_ATTR { return Max(v, v * Set(d, constant)); });
    case Activation::kSilu:
      return apply([](auto d, auto v) HWY_ATTR { return gated(d, v, v); });
    case Activation::kGelu:  // (1 + tanh u) / 2 is sigmoid 2u.
      return apply([](auto d, auto v)
                       HWY_ATTR { return gated(d, v, v * polynomial(d, v * v, 1.59576912f, 0.0713548163f)); });
    case Activation::kErfGelu:  // The polynomial is fitted to the logit of the normal distribution. Good to 4e-6.
      return apply([](auto d, auto v) HWY_ATTR {
        return gated(
            d, v,
            v * polynomial(d, v * v, 1.59565398f, 0.0729400137f, -2.50409862e-4f, -6.11092161e-5f, 2.23823957e-6f));
      });
    case Activation::kSigmoid:
      return apply([](auto d, auto v) HWY_ATTR { return gated(d, Set(d, 1.f), v); });
    case Activation::kTanh:
      return apply([](auto d, auto v) HWY_ATTR { return Tanh(d, v); });
    case Activation::kExp:
      return apply([](auto d, auto v) HWY_ATTR { return exponential(d, v); });
    case Activation::kLog:
      return apply([=](auto d, auto v) HWY_ATTR { return Log(d, v + Set(d, constant)); });
    case Activation::kInverseRoot:
      return apply([=](auto d, auto v) HWY_ATTR { return Set(d, 1.f) / Sqrt(v + Set(d, constant)); });
    case Activation::kSin:
      return apply([](auto d, auto v) HWY_ATTR { return Sin(d, v); });
    case Activation::kCos:
      return apply([](auto d, auto v) HWY_ATTR { return Cos(d, v); });
    case Activation::kSnake: {
      const float* const alpha = function.alpha.row(0);
      const float* const inverse = function.alpha.row(1);
      return map(x, function, y, [=](auto d, auto v, int at) HWY_ATTR {
        return MulAdd(sineSquared(d, v * LoadU(d, alpha + at)), LoadU(d, inverse + at), v);
      });
    }
  }
}

template <typename D>
HWY_INLINE Vec<D> angle(D d, Vec<D> real, Vec<D> imaginary) {
  const auto zero = Zero(d);
  const auto larger = Max(Abs(real), Abs(imaginary));
  const auto octant = Atan(d, IfThenElseZero(larger > zero, Min(Abs(real), Abs(imaginary)) / larger));
  const auto quadrant = IfThenElse(Abs(imaginary) > Abs(real), Set(d, kPi / 2) - octant, octant);
  const auto half = IfThenElse(real < zero, Set(d, kPi) - quadrant, quadrant);
  return IfThenElse(imaginary < zero, Neg(half), half);
}

void combine(Block a, Combination how, Block b, Block y) {
  const auto apply = [&](const auto& join) HWY_ATTR {
    for (int row = 0; row < a.rows; ++row) {
      const float *const left = a.row(row), *const right = b.row(row);
      float* const out = y.row(row);
      forEachVector(a.channels, [&](auto d, int at) HWY_ATTR {
        StoreU(join(d, LoadU(d, left + at), LoadU(d, right + at)), d, out + at);
      });
    }
  };
  switch (how) {
    case Combination::kAdd:
      return apply([](auto, auto u, auto v) HWY_ATTR { return u + v; });
    case Combination::kSubtract:
      return apply([](auto, auto u, auto v) HWY_ATTR { return u - v; });
    case Combination::kMultiply:
      return apply([](auto, auto u, auto v) HWY_ATTR { return u * v; });
    case Combination::kLarger:
      return apply([](auto, auto u, auto v) HWY_ATTR { return Max(u, v); });
    case Combination::kGate:
      return apply([](auto d, auto u, auto v) HWY_ATTR { return gated(d, u, v); });
    case Combination::kPower:
      return apply([](auto, auto u, auto v) HWY_ATTR { return MulAdd(u, u, v * v); });
    case Combination::kMagnitude:
      return apply([](auto, auto u, auto v) HWY_ATTR { return Sqrt(MulAdd(u, u, v * v)); });
    case Combination::kAngle:
      return apply([](auto d, auto u, auto v) HWY_ATTR { return angle(d, u, v); });
  }
}

void lstmCell(const float* gates, int units, float* cell, float* hidden) {
  forEachVector(units, [&](auto d, int at) HWY_ATTR {
    const auto gate = [&](int index) HWY_ATTR { return LoadU(d, gates + index * units + at); };
    const auto state = gated(d, LoadU(d, cell + at), gate(1)) + gated(d, Tanh(d, gate(2)), gate(0));
    StoreU(state, d, cell + at);
    StoreU(gated(d, Tanh(d, state), gate(3)), d, hidden + at);
  });
}

void gruCell(const float* fromInput, const float* fromState, int units, const float* state, float* next) {
  forEachVector(units, [&](auto d, int at) HWY_ATTR {
    const auto gate = [&](const float* share, int index) HWY_ATTR { return LoadU(d, share + index * units + at); };
    const auto reset = gate(fromInput, 1) + gate(fromState, 1), update = gate(fromInput, 0) + gate(fromState, 0);
    const auto candidate = Tanh(d, gate(fromInput, 2) + gated(d, gate(fromState, 2), reset));
    StoreU(candidate + gated(d, LoadU(d, state + at) - candidate, update), d, next + at);
  });
}

ElementKernels elements() { return {pointwise, combine, lstmCell, gruCell}; }

}  // namespace
}  // namespace syrinx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace syrinx::cpu {
HWY_EXPORT(elements);
ElementKernels elementKernels() { return HWY_DYNAMIC_DISPATCH(elements)(); }
}  // namespace syrinx::cpu
#endif
