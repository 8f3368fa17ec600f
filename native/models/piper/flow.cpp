#include "models/piper/flow.h"

#include <algorithm>

namespace syrinx::piper {
namespace {

constexpr Arithmetic kArithmetic = Arithmetic::kInt16;

// The model reverses the order of all channels before each coupling. Here every second one has its weights reversed.
bool isFlipped(int coupling) { return coupling % 2 == 0; }

void reverseEach(std::vector<float>& values, int length) {
  for (auto run = values.begin(); run != values.end(); run += length) std::reverse(run, run + length);
}

}  // namespace

Flow::Flow(const Export& file) : ops_(file.ops()) {
  for (int index = 0; index < kCouplings; ++index) {
    couplings_.push_back(load(file, numbered("flow.flows", 2 * (kCouplings - 1 - index)), isFlipped(index)));
  }
}

Flow::Coupling Flow::load(const Export& file, const std::string& module, bool flipped) {
  const FilterShape in = file.shapeOf(module + ".pre"), out = file.shapeOf(module + ".post");
  const auto readIn = [&] {
    FilterWeights pre = file.read(module + ".pre");
    if (flipped) reverseEach(pre.weights, in.inputs);
    return pre;
  };
  const auto readOut = [&] {
    FilterWeights post = file.read(module + ".post");
    for (std::vector<float>* values : {&post.weights, &post.bias}) {
      for (float& value : *values) value = -value;  // Run backwards, a coupling takes its shift away.
      if (flipped) std::ranges::reverse(*values);
    }
    if (flipped) reverseEach(post.weights, out.inputs);
    return post;
  };
  Coupling coupling{file.loader().filter(module + ".pre", in, kArithmetic, readIn),
                    file.loader().filter(module + ".post", out, kArithmetic, readOut),
                    file.conditioning(module + ".enc.cond_layer"),
                    {}};
  const Span first{0, in.outputs};
  const auto gates = [&](int index) { return numbered(module + ".enc.in_layers", index); };
  for (int index = 0; index == 0 || file.has(gates(index)); ++index) {
    const std::string both = numbered(module + ".enc.res_skip_layers", index);
    const bool last = !file.has(gates(index + 1));
    coupling.layers.push_back({file.filter(gates(index), kArithmetic),
                               file.filter(both, last ? first : first.shifted(in.outputs), kArithmetic),
                               last ? nullptr : file.filter(both, first, kArithmetic)});
  }
  return coupling;
}

void Flow::apply(int index, Halves& halves, const Tensor& speaker) const {
  const Coupling& coupling = couplings_[index];
  const Tensor shifts = coupling.conditioning ? ops_.convolve(speaker, coupling.conditioning) : Tensor();
  Tensor x = ops_.convolve(halves[isFlipped(index)], coupling.in), skipped;
  for (int at = 0; const Layer& layer : coupling.layers) {
    Tensor gates = ops_.convolve(x, layer.gates);
    if (shifts) gates = ops_.pointwise(gates, {.shift = shifts.part(at++, std::ssize(coupling.layers))});
    const Tensor active =
        ops_.combine(ops_.pointwise(gates.part(0, 2), {Activation::kTanh}), Combination::kGate, gates.part(1, 2));
    skipped = ops_.convolveFused(active, layer.skip, {.residual = skipped});
    if (layer.residual) x = ops_.convolveFused(active, layer.residual, {.residual = x});
  }
  Tensor& shifted = halves[!isFlipped(index)];
  shifted = ops_.convolveFused(skipped, coupling.out, {.residual = shifted});
}

}  // namespace syrinx::piper
