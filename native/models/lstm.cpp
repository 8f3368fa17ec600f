#include "models/lstm.h"

#include <algorithm>

namespace syrinx {

Lstm::Lstm(Loader& loader, const std::string& node, int inputs, int units, Arithmetic arithmetic) : ops_(loader.ops()) {
  const int gateCount = 4 * units;
  // One direction's four gates, from ONNX's order (input, output, forget, candidate) into ours.
  const auto reordered = [units](const std::vector<float>& values, int block, int width) {
    std::vector<float> gates;
    for (const int gate : {0, 2, 3, 1}) {
      append(gates, std::span(values).subspan((4 * block + gate) * units * width, units * width));
    }
    return gates;
  };
  gates_ = loader.filter(node, {inputs, 2 * gateCount}, arithmetic, [&] {
    const std::vector<float> weights = loader.read(node + ":1", {2, gateCount, inputs});
    const std::vector<float> biases = loader.read(node + ":3", {2, 2 * gateCount});
    FilterWeights both;
    for (const int direction : {0, 1}) {
      append(both.weights, reordered(weights, direction, inputs));
      std::ranges::transform(reordered(biases, 2 * direction, 1), reordered(biases, 2 * direction + 1, 1),
                             std::back_inserter(both.bias), std::plus());
    }
    return both;
  });
  const std::vector<float> weights = loader.read(node + ":2", {2, gateCount, units});
  std::vector<float> recurrent;
  for (const int direction : {0, 1}) append(recurrent, transposed(reordered(weights, direction, units), gateCount));
  recurrent_ = ops_.upload(recurrent, gateCount);
}

}  // namespace syrinx
