#pragma once

#include "models/piper/config.h"
#include "models/piper/durations.h"
#include "models/piper/encoder.h"
#include "models/piper/flow.h"
#include "models/piper/vocoder.h"
#include "models/resampler.h"

namespace syrinx::piper {

// All that is loaded for one voice.
struct Voice {
  Voice(const Export& file, Config config);

  Ops& ops;
  const Config config;
  const Encoder encoder;
  const DurationPredictor durations;
  const Flow flow;
  const Vocoder vocoder;
  const Resampler resampler;
  const Tensor speakers;  // Absent when there is only one.
  // Each frame takes one of these rows at random, which is far quicker than drawing its values.
  Tensor noise;
};

}  // namespace syrinx::piper
