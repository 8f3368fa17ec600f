#include "models/batch_norm.h"

#include <cmath>

namespace syrinx {

BatchNorm::BatchNorm(const Loader& loader, const std::string& name, int channels, bool affine)
    : scale_(affine ? loader.read(name + ".weight", {channels}) : std::vector<float>(channels, 1)),
      shift_(affine ? loader.read(name + ".bias", {channels}) : std::vector<float>(channels)) {
  constexpr float kEpsilon = 1e-5f;
  const std::vector<float> mean = loader.read(name + ".running_mean", {channels});
  const std::vector<float> variance = loader.read(name + ".running_var", {channels});
  for (int channel = 0; channel < channels; ++channel) {
    scale_[channel] /= std::sqrt(variance[channel] + kEpsilon);
    shift_[channel] -= scale_[channel] * mean[channel];
  }
}

FilterWeights BatchNorm::after(FilterWeights filter) const {
  const size_t depth = filter.weights.size() / scale_.size();
  filter.bias.resize(scale_.size());
  for (size_t output = 0; output < scale_.size(); ++output) {
    for (float& weight : std::span(filter.weights).subspan(output * depth, depth)) weight *= scale_[output];
    filter.bias[output] = filter.bias[output] * scale_[output] + shift_[output];
  }
  return filter;
}

Pointwise BatchNorm::rectified(Ops& ops) const {
  const int channels = static_cast<int>(scale_.size());
  return {Activation::kLeakyRelu, 0, ops.upload(scale_, channels), ops.upload(shift_, channels)};
}

}  // namespace syrinx
