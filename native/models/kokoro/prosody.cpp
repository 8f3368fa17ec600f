#include "models/kokoro/prosody.h"

#include <cmath>
#include <numeric>

namespace syrinx::kokoro {
namespace {

constexpr int kStyled = kChannels + kStyleChannels;
constexpr int kContextLayers = 3;
constexpr int kMostBeats = 50;

}  // namespace

Prosody::Contour::Contour(Loader& loader, const std::string& name) {
  constexpr int kHalf = kChannels / 2;
  for (const StyledBlock::Layout layout :
       {StyledBlock::Layout{kChannels, kChannels}, {kChannels, kHalf, true}, {kHalf, kHalf}}) {
    const std::string block = name + "." + std::to_string(blocks.size());
    blocks.emplace_back(loader, "/encoder/" + block, "encoder.predictor." + block, layout, Arithmetic::kFp32);
  }
  projection = loadConvolution(loader, "/encoder/" + name + "_proj", {kHalf, 1}, Arithmetic::kFp32);
}

Prosody::Prosody(Loader& loader)
    : ops_(loader.ops()),
      exact_(loader.exact()),
      albert_(loader),
      durationLstm_(loader, "/encoder/predictor/lstm", kStyled),
      contourLstm_(loader, "/encoder/shared", kStyled),
      durations_(loadLinear(
          loader, {{"/encoder/predictor/duration_proj/linear_layer", "encoder.predictor.duration_proj.linear_layer"}},
          kChannels, kMostBeats, Arithmetic::kFp32)),
      pitch_(loader, "F0"),
      energy_(loader, "N") {
  for (int layer = 0; layer < kContextLayers; ++layer) {
    context_.push_back({{loader, "/encoder/predictor/text_encoder/lstms." + std::to_string(2 * layer), kStyled},
                        {loader, "encoder.predictor.text_encoder.lstms." + std::to_string(2 * layer + 1), kChannels}});
  }
}

Rhythm Prosody::planRhythm(std::span<const int> phonemes, const Tensor& style, float speed) const {
  const Tensor styles = ops_.gather(style, std::vector<int>(phonemes.size()));
  Tensor x = ops_.joinChannels({albert_.encode(phonemes), styles});
  for (const auto& [lstm, norm] : context_) {
    x = ops_.joinChannels({ops_.layerNorm(lstm.apply(x), norm.acrossChannels(style)), styles});
  }
  // Each output is the chance that the phoneme lasts one more beat.
  const std::vector<float> chances =
      ops_.download(ops_.convolveFused(durationLstm_.apply(x), durations_, {.after = {Activation::kSigmoid}}));
  Rhythm rhythm{x, {}};
  for (int phoneme = 0; phoneme < x.rows(); ++phoneme) {
    const auto first = chances.begin() + phoneme * kMostBeats;
    // The first sound begins within the opening silence. Stretched, that becomes a word of its own ("and"); squeezed,
    // it swallows the sound.
    const float tempo = phoneme == 0 && !exact_ ? 1 : speed;
    const float beats = std::fmin(std::accumulate(first, first + kMostBeats, 0.f), kMostBeats) / tempo;
    rhythm.phonemeOfBeat.insert(rhythm.phonemeOfBeat.end(), std::max(1L, std::lrint(beats)), phoneme);
  }
  return rhythm;
}

Contours Prosody::planContours(const Rhythm& rhythm, const Tensor& style) const {
  const Tensor x = contourLstm_.apply(rhythm.context, rhythm.phonemeOfBeat);
  return {draw(pitch_, x, style), draw(energy_, x, style)};
}

Tensor Prosody::draw(const Contour& contour, Tensor x, const Tensor& style) const {
  for (const StyledBlock& block : contour.blocks) x = block.apply(x, style);
  return ops_.convolve(x, contour.projection);
}

}  // namespace syrinx::kokoro
