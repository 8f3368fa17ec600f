#pragma once

#include <span>
#include <vector>

#include "core/ops.h"

namespace syrinx {

// Changes the sample rate with a windowed sinc, as a convolution from rows of input samples to rows of output samples.
// It adds no delay, and how the input is cut into pieces makes no difference.
class Resampler {
 public:
  // Whether the two rates meet often enough, as all the usual ones do.
  static bool supports(int from, int to);

  Resampler(Ops& ops, int from, int to);

  // One signal on its way through. Its resampler must outlive it.
  class Stream {
   public:
    explicit Stream(const Resampler& resampler);

    // Holds back a few milliseconds, until the last piece.
    std::vector<float> push(std::span<const float> samples, bool last);

   private:
    const Resampler& resampler_;
    std::vector<float> held_;
  };

 private:
  Ops& ops_;
  Filter filter_;  // Null when the rates are equal.
};

}  // namespace syrinx
