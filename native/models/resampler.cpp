#include "models/resampler.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/require.h"

namespace syrinx {
namespace {

// Together: flat to 90% of the lower Nyquist frequency, and 80 dB down from that frequency on.
constexpr int kReach = 56;  // In samples of the lower rate.
constexpr double kCutoff = 0.95;
constexpr double kKaiserBeta = 8.5;

constexpr int kTaps = 3;
constexpr int kLongestPeriod = 640;

// `distance` is in samples of the lower rate.
double lowPass(double distance) {
  if (std::abs(distance) >= kReach) return 0;
  static const double peak = std::cyl_bessel_i(0, kKaiserBeta);
  const double angle = std::numbers::pi * kCutoff * distance, position = distance / kReach;
  const double window = std::cyl_bessel_i(0, kKaiserBeta * std::sqrt(1 - position * position)) / peak;
  return kCutoff * (angle == 0 ? 1 : std::sin(angle) / angle) * window;
}

}  // namespace

bool Resampler::supports(int from, int to) {
  return from > 0 && to > 0 && std::max(from, to) / std::gcd(from, to) <= kLongestPeriod;
}

Resampler::Resampler(Ops& ops, int from, int to) : ops_(ops) {
  require(supports(from, to), "the sample rates must have a short common period");
  if (from == to) return;
  // A row is a whole number of periods, and long enough for the filter to reach no further than its neighbours.
  const int common = std::gcd(from, to), periods = divideUp(kReach, std::min(from, to) / common);
  const FilterShape shape{from / common * periods, to / common * periods, kTaps, 1, 1, 0};
  const double narrowing = std::min(1.0, static_cast<double>(to) / from);
  const auto weights = [&] {
    FilterWeights sinc;
    for (int output = 0; output < shape.outputs; ++output) {
      const double centre = shape.inputs + static_cast<double>(output) * from / to;
      for (int input = 0; input < shape.inputs; ++input) {
        for (int tap = 0; tap < kTaps; ++tap) {
          sinc.weights.push_back(narrowing * lowPass(narrowing * (tap * shape.inputs + input - centre)));
        }
      }
    }
    return sinc;
  };
  filter_ = ops.prepare(shape, Arithmetic::kFp32, weights, {});
}

Resampler::Stream::Stream(const Resampler& resampler)
    : resampler_(resampler), held_(resampler.filter_ ? resampler.filter_->shape.inputs : 0) {}

std::vector<float> Resampler::Stream::push(std::span<const float> samples, bool last) {
  if (!resampler_.filter_) return {samples.begin(), samples.end()};
  Ops& ops = resampler_.ops_;
  const FilterShape& shape = resampler_.filter_->shape;
  held_.insert(held_.end(), samples.begin(), samples.end());
  const size_t owed = (held_.size() - shape.inputs) * shape.outputs / shape.inputs;
  if (last) held_.resize(roundUp(static_cast<int>(held_.size()), shape.inputs) + shape.inputs);
  const size_t rows = held_.size() / shape.inputs;
  if (rows < kTaps) return {};
  const Tensor x = ops.upload(std::span(held_).first(rows * shape.inputs), shape.inputs);
  std::vector<float> made = ops.download(ops.convolve(x, resampler_.filter_));
  held_.erase(held_.begin(), held_.begin() + (rows - kTaps + 1) * shape.inputs);
  if (last) made.resize(owed);
  return made;
}

}  // namespace syrinx
