#pragma once

#include "models/piper/export.h"

namespace syrinx::piper {

// VITS's stochastic duration predictor: a flow from two values of noise to the length of each token.
class DurationPredictor {
 public:
  explicit DurationPredictor(const Export& file);

  // In frames, not yet rounded. `noise` has two values for each row of `hidden`.
  std::vector<float> predict(const Tensor& hidden, const Tensor& speaker, std::span<const float> noise) const;

 private:
  // Dilated depthwise layers between two projections.
  struct Stack {
    struct Layer {
      Depthwise spread;
      Filter mix;
      LayerNorm spreadNorm, mixNorm;
    };

    Stack(const Export& file, const std::string& module);

    Filter in, out;
    std::vector<Layer> layers;
  };

  Tensor finish(const Stack& stack, Tensor x) const;

  Ops& ops_;
  Stack context_;
  Filter conditioning_;
  std::vector<Stack> couplings_;  // In the order of use.
  float centre_, scale_;
};

// Whole frames for each token: rounded up as the model does, then stretched with each remainder carried over.
std::vector<int> framesOf(std::span<const float> lengths, double stretch);

}  // namespace syrinx::piper
