#pragma once

// The part of the op interface that GPU kernels read too.
namespace syrinx {

enum class Activation {
  kNone,
  kLeakyRelu,  // Its constant is the slope below zero, so 0 makes it ReLU.
  kSilu,
  kGelu,     // The tanh form.
  kErfGelu,  // The exact one.
  kSigmoid,
  kTanh,
  kSnake,  // x + sin²(αx) / α
  kExp,
  kLog,          // log(x + constant)
  kInverseRoot,  // 1 / √(x + constant)
  kSin,
  kCos,
};

enum class Combination {
  kAdd,
  kSubtract,
  kMultiply,
  kLarger,
  kGate,       // a · sigmoid(b)
  kPower,      // |a + ib|²
  kMagnitude,  // |a + ib|
  kAngle,      // arg(a + ib), which is π on the negative real axis
};

// The rows of Ops::summarize.
enum Statistic { kMean, kVariance, kLowest, kHighest, kStatisticCount };

}  // namespace syrinx
