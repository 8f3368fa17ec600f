#include "models/piper/voice.h"

#include <random>

#include "core/model.h"

namespace syrinx::piper {
namespace {

constexpr int kNoiseRows = 2048;

}  // namespace

Voice::Voice(const Export& file, Config settings)
    : ops(file.ops()),
      config(std::move(settings)),
      encoder(file),
      durations(file),
      flow(file),
      vocoder(file),
      resampler(ops, config.sampleRate, kSynthesisRate),
      speakers(file.loader().weights().has("emb_g.weight") ? file.table("emb_g.weight") : Tensor()) {
  if (config.alphabet.highestToken() >= encoder.tokenCount()) {
    file.refuse("it has fewer phonemes than the JSON file beside it, which must be another voice's");
  }
  const int channels = file.shapeOf("dec.conv_pre").inputs;
  std::mt19937 random;
  std::normal_distribution<float> normal;
  std::vector<float> values(kNoiseRows * channels);
  for (float& value : values) value = config.soundNoise * normal(random);
  noise = ops.upload(values, channels);
}

}  // namespace syrinx::piper
