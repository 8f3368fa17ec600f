#pragma once

#include <vector>

#include "core/model.h"
#include "core/ops.h"

// What the vocoders have in common.
namespace syrinx {

// Some rows of a long signal, addressed by their place in the whole.
struct Patch {
  Tensor x;
  int begin;

  Span span() const { return {begin, begin + x.rows()}; }
  Tensor rows(Span wanted) const { return x.sliceRows(wanted.shifted(-begin)); }
  Patch near(Span wanted) const {
    const Span kept = wanted.within(span());
    return {rows(kept), kept.begin};
  }
};

// A transposed convolution, as a plain one whose output row holds `factor` rows.
FilterWeights interleave(const std::vector<float>& weights, int inputs, int outputs, int factor, float gain);

// The rows that are left when speech is made `haste` times shorter. The vocoder keeps its pitch.
inline std::vector<int> keptRows(int rows, double haste) {
  std::vector<int> kept;
  while (kept.size() * haste < rows) kept.push_back(static_cast<int>(kept.size() * haste));
  return kept;
}

constexpr int kFadeSamples = kSynthesisRate / 200;

// The ends of an utterance are very quiet, but next to digital silence even they could tick.
void fade(auto sample) {
  for (int at = 0; at < kFadeSamples; ++at) *sample++ *= static_cast<float>(at) / kFadeSamples;
}

}  // namespace syrinx
