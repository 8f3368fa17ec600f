#include "models/piper/spline.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace syrinx::piper {
namespace {

constexpr double kBound = 5;
constexpr double kLeast = 1e-3;  // Of a bin's share of the range, and of a slope.

// The edges of the bins.
std::vector<double> knotsOf(std::span<const float> logits, float scale) {
  const float peak = std::ranges::max(logits);
  std::vector<double> knots{0};
  for (const float logit : logits) knots.push_back(knots.back() + std::exp((logit - peak) * scale));
  const double share = (1 - kLeast * logits.size()) / knots.back();
  for (size_t at = 0; at < knots.size(); ++at) knots[at] = kBound * (2 * (kLeast * at + share * knots[at]) - 1);
  return knots;
}

}  // namespace

float invertSpline(float y, std::span<const float> parameters, float logitScale) {
  if (!(std::abs(y) < kBound)) return y;
  const int bins = static_cast<int>(parameters.size() + 1) / 3;
  const std::vector<double> xs = knotsOf(parameters.first(bins), logitScale);
  const std::vector<double> ys = knotsOf(parameters.subspan(bins, bins), logitScale);
  const auto slopeAt = [&](int knot) {
    return knot == 0 || knot == bins ? 1 : kLeast + std::log1p(std::exp(double{parameters[2 * bins + knot - 1]}));
  };
  const int bin = static_cast<int>(std::upper_bound(ys.begin() + 1, ys.end() - 1, y) - ys.begin()) - 1;
  const double width = xs[bin + 1] - xs[bin], height = ys[bin + 1] - ys[bin], chord = height / width;
  const double rise = y - ys[bin], bend = rise * (slopeAt(bin) + slopeAt(bin + 1) - 2 * chord);
  // The share t of the bin's width solves a·t² + b·t = chord · rise.
  const double b = height * slopeAt(bin) - bend, a = height * chord - b;
  const double t = 2 * chord * rise / (b + std::sqrt(std::max(0.0, b * b + 4 * a * chord * rise)));
  return static_cast<float>(xs[bin] + t * width);
}

}  // namespace syrinx::piper
