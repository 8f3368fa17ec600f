#include <algorithm>
#include <cmath>

#include "cpu/kernels/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/reductions.cpp"
#include <hwy/foreach_target.h>

#include "cpu/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace syrinx::cpu::HWY_NAMESPACE {
namespace {

void layerNorm(Block x, const LayerNorm& norm, Block y) {
  const float* const gain = norm.gain.row(0);
  const float* const bias = norm.bias.row(0);
  const int count = x.channels;
  for (int row = 0; row < x.rows; ++row) {
    const float* const in = x.row(row);
    float* const out = y.row(row);
    const float mean = sumOver(count, [&](auto d, int at) HWY_ATTR { return LoadU(d, in + at); }) / count;
    const auto centred = [&](auto d, int at) HWY_ATTR { return LoadU(d, in + at) - Set(d, mean); };
    const float spread = sumOver(count, [&](auto d, int at) HWY_ATTR { return centred(d, at) * centred(d, at); });
    const float scale = 1 / std::sqrt(spread / count + norm.epsilon);
    forEachVector(count, [&](auto d, int at) HWY_ATTR {
      StoreU(MulAdd(centred(d, at) * Set(d, scale), LoadU(d, gain + at), LoadU(d, bias + at)), d, out + at);
    });
  }
}

// Short runs of rows are summarised in cache and then merged (Chan's formula), which also keeps fp32 sums accurate.
void summarize(Block x, Block statistics) {
  constexpr int kRun = 32;
  for (int first = 0; first < x.rows; first += kRun) {
    const int last = std::min(first + kRun, x.rows);
    const float perRow = 1.f / (last - first), share = static_cast<float>(last - first) / last;
    forEachVector(x.channels, [&](auto d, int at) HWY_ATTR {
      auto sum = Zero(d), spread = Zero(d), low = LoadU(d, x.row(first) + at), high = low;
      for (int row = first; row < last; ++row) {
        const auto value = LoadU(d, x.row(row) + at);
        sum += value, low = Min(low, value), high = Max(high, value);
      }
      auto mean = sum * Set(d, perRow);
      for (int row = first; row < last; ++row) {
        const auto centred = LoadU(d, x.row(row) + at) - mean;
        spread = MulAdd(centred, centred, spread);
      }
      auto variance = spread * Set(d, perRow);
      if (first > 0) {
        const auto before = [&](Statistic which) HWY_ATTR { return LoadU(d, statistics.row(which) + at); };
        const auto gap = mean - before(kMean), weight = Set(d, share);
        variance = MulAdd(weight, variance, Set(d, 1 - share) * MulAdd(gap * gap, weight, before(kVariance)));
        mean = MulAdd(gap, weight, before(kMean));
        low = Min(low, before(kLowest)), high = Max(high, before(kHighest));
      }
      StoreU(mean, d, statistics.row(kMean) + at);
      StoreU(variance, d, statistics.row(kVariance) + at);
      StoreU(low, d, statistics.row(kLowest) + at);
      StoreU(high, d, statistics.row(kHighest) + at);
    });
  }
}

void softmax(float* scores, const float* offsets, int count, float scale) {
  if (offsets) {
    forEachVector(count, [&](auto d, int at)
                             HWY_ATTR { StoreU(LoadU(d, scores + at) + LoadU(d, offsets + at), d, scores + at); });
  }
  const float peak = extremes(scores, count).high;
  const float total = sumOver(count, [&](auto d, int at) HWY_ATTR {
    const auto weight = exponential(d, (LoadU(d, scores + at) - Set(d, peak)) * Set(d, scale));
    StoreU(weight, d, scores + at);
    return weight;
  });
  const float inverse = 1 / total;
  forEachVector(count,
                [&](auto d, int at) HWY_ATTR { StoreU(LoadU(d, scores + at) * Set(d, inverse), d, scores + at); });
}

Choice choose(const float* logits, int count) {
  const float peak = extremes(logits, count).high;
  const float total =
      sumOver(count, [&](auto d, int at) HWY_ATTR { return exponential(d, LoadU(d, logits + at) - Set(d, peak)); });
  // Stopping one short keeps the index in range even if the logits are not numbers.
  return {static_cast<int>(std::find(logits, logits + count - 1, peak) - logits), 1 / total};
}

ReductionKernels reductions() { return {layerNorm, summarize, softmax, choose}; }

}  // namespace
}  // namespace syrinx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace syrinx::cpu {
HWY_EXPORT(reductions);
ReductionKernels reductionKernels() { return HWY_DYNAMIC_DISPATCH(reductions)(); }
}  // namespace syrinx::cpu
#endif
