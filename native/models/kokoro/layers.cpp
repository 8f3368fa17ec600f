#include "models/kokoro/layers.h"

#include <algorithm>
#include <numbers>

namespace syrinx::kokoro {

FilterWeights readConvolution(const Loader& loader, const std::string& node, const FilterShape& shape, bool biased) {
  return {loader.read(node + "/Conv:1", {shape.outputs, shape.inputs, shape.taps}),
          biased ? loader.read(node + "/Conv:2", {shape.outputs}) : std::vector<float>()};
}

Filter loadConvolution(Loader& loader, const std::string& node, const FilterShape& shape, Arithmetic arithmetic,
                       bool biased) {
  return loader.filter(node, shape, arithmetic, [&] { return readConvolution(loader, node, shape, biased); });
}

Filter loadLinear(Loader& loader, const std::vector<LinearName>& names, int inputs, int outputs,
                  Arithmetic arithmetic) {
  return loader.filter(names[0].module, {inputs, outputs * static_cast<int>(names.size())}, arithmetic, [&] {
    FilterWeights stacked;
    for (const auto& [node, module] : names) {
      append(stacked.weights, transposed(loader.read(node + "/MatMul:1", {inputs, outputs}), inputs));
      append(stacked.bias, loader.read(module + ".bias", {outputs}));
    }
    return stacked;
  });
}

StyledNorm::StyledNorm(Loader& loader, const std::string& module, int channels) : ops_(loader.ops()) {
  projection_ = loader.filter(module, {kStyleChannels, 2 * channels}, Arithmetic::kFp32, [&] {
    FilterWeights projection{loader.read(module + ".fc.weight", {2 * channels, kStyleChannels}),
                             loader.read(module + ".fc.bias", {2 * channels})};
    for (int channel = 0; channel < channels; ++channel) projection.bias[channel] += 1;  // It learnt the gain less 1.
    return projection;
  });
}

LayerNorm StyledNorm::acrossChannels(const Tensor& style) const {
  const Tensor both = ops_.convolve(style, projection_);
  return {both.part(0, 2), both.part(1, 2), kNormEpsilon};
}

Pointwise StyledNorm::acrossTime(const Tensor& style, const Tensor& statistics) const {
  const auto [gain, bias, epsilon] = acrossChannels(style);
  return ops_.standardize(statistics, gain, bias, epsilon);
}

StyledBlock::StyledBlock(Loader& loader, const std::string& node, const std::string& module, Layout layout,
                         Arithmetic arithmetic)
    : ops_(loader.ops()),
      firstNorm_(loader, module + ".norm1", layout.inputs),
      secondNorm_(loader, module + ".norm2", layout.outputs),
      first_(loadConvolution(loader, node + "/conv1", {layout.inputs, layout.outputs, 3}, arithmetic)),
      second_(loadConvolution(loader, node + "/conv2", {layout.outputs, layout.outputs, 3}, arithmetic)) {
  if (layout.inputs != layout.outputs) {
    shortcut_ = loadConvolution(loader, node + "/conv1x1", {layout.inputs, layout.outputs}, arithmetic, false);
  }
  if (layout.doubles) {
    // A transposed convolution is a plain one, with its taps reversed, over rows with zeros between them.
    std::vector<float> taps = loader.read(node + "/pool/ConvTranspose:1", {layout.inputs, 3});
    for (size_t first = 0; first < taps.size(); first += 3) std::swap(taps[first], taps[first + 2]);
    interpolation_ = Depthwise{ops_.upload(transposed(taps, layout.inputs), layout.inputs),
                               loader.tensor(node + "/pool/ConvTranspose:2", 1, layout.inputs), 3};
  }
}

Tensor StyledBlock::apply(const Tensor& x, const Tensor& style) const {
  Tensor shortcut = shortcut_ ? ops_.convolve(x, shortcut_) : x;
  Tensor hidden;
  if (interpolation_) {
    const Tensor active = ops_.pointwise(x, activation(firstNorm_, x, style));
    const Tensor spaced = ops_.joinChannels({active, ops_.filled(x.rows(), x.channels(), 0)}).reshaped(x.channels());
    hidden = ops_.convolve(ops_.depthwise(spaced, *interpolation_, {}), first_);
    shortcut = ops_.joinChannels({shortcut, shortcut}).reshaped(shortcut.channels());
  } else {
    hidden = ops_.convolveFused(x, first_, {.before = activation(firstNorm_, x, style)});
  }
  return ops_.convolveFused(hidden, second_,
                            {.before = activation(secondNorm_, hidden, style),
                             .residual = shortcut,
                             .gain = 1 / std::numbers::sqrt2_v<float>});
}

Pointwise StyledBlock::activation(const StyledNorm& norm, const Tensor& x, const Tensor& style) const {
  Pointwise function = norm.acrossTime(style, ops_.summarize(x));
  function.activation = Activation::kLeakyRelu;
  function.constant = 0.2f;
  return function;
}

}  // namespace syrinx::kokoro
