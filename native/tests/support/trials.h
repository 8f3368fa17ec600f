#pragma once

#include "core/ops.h"
#include "tests/support/random.h"

namespace syrinx {

// The back end under test. Each test program defines it.
Ops& testedOps();
// Whether it adds in an order that no batch can change. NVIDIA's libraries choose theirs by the sizes.
extern const bool kAddsInFixedOrder;

// For a few fp32 operations in a row, on values of about 1.
constexpr double kFp32Tolerance = 1e-5;

// Makes random arguments on one device. Copies of one Random make the same arguments on any device.
struct Maker : Random {
  Maker(Ops& ops, const Random& random) : Random(random), ops(ops) {}

  // Below, at and above the widths of vectors and panels.
  int channelCount();
  // One sequence or several, from a single row to several tiles.
  std::vector<int> lengths();

  // Half are views into a larger tensor, whose other values are not numbers and spoil whatever reads them.
  Tensor place(const std::vector<float>& values, int channels);
  Tensor tensor(int rows, int channels, float low = -1, float high = 1);
  Tensor batch(const std::vector<int>& lengths, int channels, float low = -1, float high = 1);

  // Its scale and shift, if it has them, keep positive values positive and no value grows past 1 by them.
  Pointwise pointwise(Activation activation, int channels);
  LayerNorm norm(int channels);
  FilterShape filterShape();
  // For inputs within ±reach. The weights lie within ±1/√(inputs · taps).
  Filter filter(const FilterShape& shape, Arithmetic arithmetic, float reach = 1, const CacheEntry& cached = {});

  Ops& ops;
};

// A tensor on the host.
struct Values {
  Values(Ops& ops, const Tensor& x);

  int channels;
  std::vector<int> lengths;
  std::vector<float> data;
};

// The tolerance is absolute up to 1, and relative above it.
void checkClose(const Values& actual, const Values& expected, double tolerance);

using Trial = std::function<Tensor(Maker&)>;

Values runOn(Ops& ops, const Random& random, const Trial& trial);
// Runs the trial on the back end and on the reference.
void checkAgainstReference(const Random& random, double tolerance, const Trial& trial);
void checkAgainstReference(int seeds, double tolerance, const Trial& trial);

}  // namespace syrinx
