#include "models/vocoding.h"

namespace syrinx {

FilterWeights interleave(const std::vector<float>& weights, int inputs, int outputs, int factor, float gain) {
  const int length = static_cast<int>(weights.size()) / (inputs * outputs);
  FilterWeights plain;
  for (int phase = 0; phase < factor; ++phase) {
    for (int output = 0; output < outputs; ++output) {
      for (int input = 0; input < inputs; ++input) {
        for (int at = length - factor + phase; at >= 0; at -= factor) {
          plain.weights.push_back(gain * weights[(input * outputs + output) * length + at]);
        }
      }
    }
  }
  return plain;
}

}  // namespace syrinx
