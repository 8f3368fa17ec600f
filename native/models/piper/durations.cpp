#include "models/piper/durations.h"

#include <algorithm>
#include <cmath>

#include "models/piper/spline.h"

namespace syrinx::piper {
namespace {

// About three seconds. Only damaged weights ask for more.
constexpr float kLongestToken = 250;

// The taps that a dilation skips are zeros.
Depthwise loadDepthwise(const Export& file, const std::string& module) {
  const FilterShape shape = file.shapeOf(module);
  if (shape.inputs != 1) file.refuse(module + " is not depthwise");
  const FilterWeights published = file.read(module);
  const std::vector<float> byTap = transposed(published.weights, shape.outputs);
  std::vector<float> dilated(shape.extent() * shape.outputs);
  for (int tap = 0; tap < shape.taps; ++tap) {
    std::copy_n(&byTap[tap * shape.outputs], shape.outputs, &dilated[tap * shape.dilation * shape.outputs]);
  }
  return {file.ops().upload(dilated, shape.outputs), file.ops().upload(published.bias, shape.outputs), shape.extent()};
}

Filter loadMix(const Export& file, const std::string& module) {
  return file.loader().filter(module, file.shapeOf(module), Arithmetic::kFp32, [&] {
    FilterWeights mix = file.read(module);
    if (file.halvesGelu(module)) {
      for (float& weight : mix.weights) weight *= 2;
    }
    return mix;
  });
}

}  // namespace

DurationPredictor::Stack::Stack(const Export& file, const std::string& module)
    : in(file.filter(module + ".pre", Arithmetic::kFp32)), out(file.filter(module + ".proj", Arithmetic::kFp32)) {
  const auto name = [&](const char* list) { return numbered(module + ".convs." + list, std::ssize(layers)); };
  while (file.has(name("convs_sep"))) {
    layers.push_back({loadDepthwise(file, name("convs_sep")), loadMix(file, name("convs_1x1")),
                      file.norm(name("norms_1"), in->shape.outputs), file.norm(name("norms_2"), in->shape.outputs)});
  }
}

DurationPredictor::DurationPredictor(const Export& file)
    : ops_(file.ops()),
      context_(file, "dp"),
      conditioning_(file.conditioning("dp.cond")),
      centre_(file.loader().read("dp.flows.0.m", {2})[0]),
      scale_(file.durationScale()) {
  // The first coupling changes only the value that is thrown away, and is not exported.
  for (const int index : {7, 5, 3}) {
    const int parameters = couplings_.emplace_back(file, numbered("dp.flows", index)).out->shape.outputs;
    if (parameters % 3 != 2) file.refuse("the duration predictor's splines have the wrong size");
  }
}

Tensor DurationPredictor::finish(const Stack& stack, Tensor x) const {
  const Pointwise gelu{Activation::kErfGelu};
  for (const Stack::Layer& layer : stack.layers) {
    const Tensor spread = ops_.depthwise(x, layer.spread, {});
    const Tensor mixed = ops_.convolveFused(spread, layer.mix, {.norm = &layer.spreadNorm, .before = gelu});
    x = ops_.combine(x, Combination::kAdd, ops_.pointwise(ops_.layerNorm(mixed, layer.mixNorm), gelu));
  }
  return ops_.convolve(x, stack.out);
}

std::vector<float> DurationPredictor::predict(const Tensor& hidden, const Tensor& speaker,
                                              std::span<const float> noise) const {
  const Tensor context =
      finish(context_, conditioned(ops_, ops_.convolve(hidden, context_.in), conditioning_, speaker));
  const float logitScale = 1 / std::sqrt(static_cast<float>(context.channels()));
  // Each coupling moves one value by a spline that the other steers, and then they change places.
  std::vector<float> steering(noise.begin(), noise.begin() + hidden.rows());
  std::vector<float> moved(noise.begin() + hidden.rows(), noise.end());
  for (const Stack& coupling : couplings_) {
    const Tensor x = ops_.convolveFused(ops_.upload(steering, 1), coupling.in, {.residual = context});
    const std::vector<float> splines = ops_.download(finish(coupling, x));
    const size_t size = coupling.out->shape.outputs;
    for (size_t at = 0; at < moved.size(); ++at) {
      moved[at] = invertSpline(moved[at], std::span(splines).subspan(at * size, size), logitScale);
    }
    std::swap(steering, moved);
  }
  for (float& value : steering) value = std::exp((value - centre_) * scale_);
  return steering;
}

std::vector<int> framesOf(std::span<const float> lengths, double stretch) {
  std::vector<int> frames;
  double owed = 0;
  for (const float length : lengths) {
    owed += std::fmax(1, std::ceil(std::fmin(length, kLongestToken))) * stretch;
    owed -= frames.emplace_back(std::lround(owed));
  }
  return frames;
}

}  // namespace syrinx::piper
