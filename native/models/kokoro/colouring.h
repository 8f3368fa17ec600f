#pragma once

#include <map>
#include <mutex>

#include "core/model.h"
#include "models/kokoro/equalizer.h"
#include "models/resampler.h"

namespace syrinx::kokoro {

// Moves a voice's formants as a tape's speed would, and equalises it. The speech must have been made that much slower
// and lower to begin with.
class Colouring {
 public:
  explicit Colouring(Ops& ops) : ops_(ops) {}

  // The factor nearest to this one by which formants can be moved.
  static float nearestFactor(float formants);

  std::unique_ptr<Task> apply(std::unique_ptr<Task> speech, float formants, std::vector<float> gains) const;

 private:
  class Coloured;

  const Resampler& resamplerFor(float formants) const;

  Ops& ops_;
  mutable std::mutex mutex_;
  mutable std::map<int, Resampler> resamplers_;  // By the rate that they take.
};

}  // namespace syrinx::kokoro
