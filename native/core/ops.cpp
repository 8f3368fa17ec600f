#include "core/ops.h"

#include "core/require.h"

namespace syrinx {

Tensor Ops::convolveFused(const Tensor& x, const Filter& filter, const Fusion& fusion) {
  const Tensor input = pointwise(fusion.norm ? layerNorm(x, *fusion.norm) : x, fusion.before);
  Tensor y = pointwise(convolve(input, filter), fusion.after);
  if (fusion.residual) y = combine(y, Combination::kAdd, fusion.residual);
  return fusion.gain == 1 ? y : pointwise(y, {.scale = filled(1, y.channels(), fusion.gain)});
}

void Ops::copyEach(std::span<const Tensor> from, std::span<const Tensor> to) {
  for (size_t at = 0; at < from.size(); ++at) copy(from[at], to[at]);
}

Tensor Ops::filled(int rows, int channels, float value) {
  return upload(std::vector<float>(static_cast<size_t>(rows) * channels, value), channels);
}

Tensor Ops::joinChannels(const std::vector<Tensor>& parts) {
  require(!parts.empty(), "there must be something to join");
  int channels = 0;
  for (const Tensor& part : parts) channels += part.channels();
  const Tensor joined = allocate(parts[0].rows(), channels);
  std::vector<Tensor> places;
  for (int next = 0; const Tensor& part : parts) {
    places.push_back(joined.sliceChannels({next, next + part.channels()}));
    next += part.channels();
  }
  copyEach(parts, places);
  return joined.withSequencesOf(parts[0]);
}

Tensor Ops::joinSequences(const std::vector<Tensor>& parts) {
  require(!parts.empty(), "there must be something to join");
  if (parts.size() == 1) return parts[0];
  std::vector<int> lengths;
  int rows = 0;
  for (const Tensor& part : parts) rows += lengths.emplace_back(part.rows());
  const Tensor joined = allocate(rows, parts[0].channels()).withSequences(lengths);
  std::vector<Tensor> places;
  for (int index = 0; index < std::ssize(parts); ++index) places.push_back(joined.sliceRows(joined.sequence(index)));
  copyEach(parts, places);
  return joined;
}

Pointwise Ops::standardize(const Tensor& statistics, const Tensor& gain, const Tensor& bias, float epsilon) {
  const Tensor mean = statistics.sliceRow(kMean);
  const Tensor variance = statistics.sliceRow(kVariance);
  const Tensor scale = combine(pointwise(variance, {Activation::kInverseRoot, epsilon}), Combination::kMultiply, gain);
  return {.scale = scale, .shift = combine(bias, Combination::kSubtract, combine(mean, Combination::kMultiply, scale))};
}

}  // namespace syrinx
