#pragma once

#include <array>

#include "models/piper/export.h"

namespace syrinx::piper {

// The normalising flow, run backwards: from frames drawn for the tokens to frames that the vocoder reads. Each
// coupling shifts one half of the channels by a WaveNet's reading of the other.
class Flow {
 public:
  using Halves = std::array<Tensor, 2>;

  static constexpr int kCouplings = 4;

  explicit Flow(const Export& file);

  void apply(int coupling, Halves& halves, const Tensor& speaker) const;

 private:
  struct Layer {
    Filter gates, skip;
    Filter residual;  // The last has none.
  };
  struct Coupling {
    Filter in, out, conditioning;
    std::vector<Layer> layers;
  };

  static Coupling load(const Export& file, const std::string& module, bool flipped);

  Ops& ops_;
  std::vector<Coupling> couplings_;  // In the order of use.
};

}  // namespace syrinx::piper
