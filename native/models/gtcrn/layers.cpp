#include "models/gtcrn/layers.h"

#include "models/batch_norm.h"

namespace syrinx::gtcrn {

std::string node(const std::string& type, int number) { return type + "_" + std::to_string(number); }

Filter makeFilter(Ops& ops, const FilterShape& shape, const std::function<float(int, int, int)>& weight,
                  const std::vector<float>& bias) {
  FilterWeights filter;
  for (int output = 0; output < shape.outputs; ++output) {
    for (int at = 0; at < shape.inputs * shape.taps; ++at) {
      filter.weights.push_back(weight(output, at / shape.taps, at % shape.taps));
    }
    if (!bias.empty()) filter.bias.push_back(bias[output % bias.size()]);
  }
  return ops.prepare(shape, Arithmetic::kFp32, [&] { return filter; }, {});
}

Tensor inFrames(const Tensor& x, int bands) { return x.withSequences(std::vector<int>(x.rows() / bands, bands)); }

Pointwise loadPrelu(const Loader& loader, int number) {
  return {Activation::kLeakyRelu, loader.read(node("PRelu", number) + ":1", {1})[0]};
}

FilterWeights readTransposed(const Loader& loader, int number, const std::string& norm, int inputs, int outputs,
                             int taps, int groups) {
  const std::string name = node("ConvTranspose", number);
  const int groupInputs = inputs / groups, groupOutputs = outputs / groups;
  const Shape shape = taps == 9 ? Shape{inputs, groupOutputs, 3, 3} : Shape{inputs, groupOutputs, taps};
  const std::vector<float> weights = loader.read(name + ":1", shape);
  FilterWeights filter{{}, loader.read(name + ":2", {outputs})};
  for (int output = 0; output < outputs; ++output) {
    for (int index = 0; index < groupInputs; ++index) {
      const int input = output / groupOutputs * groupInputs + index;
      append(filter.weights, std::span(weights).subspan((input * groupOutputs + output % groupOutputs) * taps, taps));
    }
  }
  return BatchNorm(loader, norm, outputs).after(std::move(filter));
}

Grus::Grus(Loader& loader, const std::vector<Member>& members, int inputs) : ops_(loader.ops()) {
  constexpr int kMemberInputs = 8, kGates = 3 * kChannels;
  const int units = kChannels / static_cast<int>(members.size());
  FilterWeights gates{std::vector<float>(kGates * inputs), std::vector<float>(kGates)};
  std::vector<float> recurrent(kChannels * kGates), recurrentBias(kGates);
  for (int firstUnit = 0; const auto& [number, firstInput, direction] : members) {
    const std::string name = node("GRU", number);
    const int directions = direction < 0 ? 1 : 2, skipped = direction == 1 ? 3 * units : 0;
    const std::vector<float> fromInput = loader.read(name + ":1", {directions, 3 * units, kMemberInputs});
    const std::vector<float> fromState = loader.read(name + ":2", {directions, 3 * units, units});
    const std::vector<float> biases = loader.read(name + ":3", {directions, 6 * units});
    for (int row = 0; row < 3 * units; ++row) {
      const int gate = row / units * kChannels + firstUnit + row % units;
      std::copy_n(&fromInput[(skipped + row) * kMemberInputs], kMemberInputs,
                  &gates.weights[gate * inputs + firstInput]);
      for (int unit = 0; unit < units; ++unit) {
        recurrent[(firstUnit + unit) * kGates + gate] = fromState[(skipped + row) * units + unit];
      }
      gates.bias[gate] = biases[2 * skipped + row];
      recurrentBias[gate] = biases[2 * skipped + 3 * units + row];
    }
    firstUnit += units;
  }
  gates_ = ops_.prepare({inputs, kGates}, Arithmetic::kFp32, [&] { return gates; }, {});
  recurrent_ = ops_.upload(recurrent, kGates);
  bias_ = ops_.upload(recurrentBias, kGates);
}

}  // namespace syrinx::gtcrn
