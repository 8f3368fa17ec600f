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

Lstm::Lstm(Loader& loader, const std::string& node, int inputs, Arithmetic arithmetic) : ops_(loader.ops()) {
  constexpr int kUnits = kChannels / 2, kGates = 4 * kUnits;
  // One direction's four gates, from ONNX's order (input, output, forget, candidate) into ours.
  const auto reordered = [](const std::vector<float>& values, int block, int width) {
    std::vector<float> gates;
    for (const int gate : {0, 2, 3, 1}) {
      append(gates, std::span(values).subspan((4 * block + gate) * kUnits * width, kUnits * width));
    }
    return gates;
  };
  gates_ = loader.filter(node, {inputs, 2 * kGates}, arithmetic, [&] {
    const std::vector<float> weights = loader.read(node + "/LSTM:1", {2, kGates, inputs});
    const std::vector<float> biases = loader.read(node + "/LSTM:3", {2, 2 * kGates});
    FilterWeights both;
    for (const int direction : {0, 1}) {
      append(both.weights, reordered(weights, direction, inputs));
      std::ranges::transform(reordered(biases, 2 * direction, 1), reordered(biases, 2 * direction + 1, 1),
                             std::back_inserter(both.bias), std::plus());
    }
    return both;
  });
  const std::vector<float> weights = loader.read(node + "/LSTM:2", {2, kGates, kUnits});
  std::vector<float> recurrent;
  for (const int direction : {0, 1}) append(recurrent, transposed(reordered(weights, direction, kUnits), kGates));
  recurrent_ = ops_.upload(recurrent, kGates);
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
