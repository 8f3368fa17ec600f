#include "models/kokoro/intonation.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/require.h"

namespace syrinx::kokoro {

Tensor intone(Ops& ops, const Tensor& pitch, Intonation intonation) {
  // The plan glides to zero where there is no voice. Those glides are not melody, and must not be stretched.
  constexpr float kLowestMelody = 50, kFurthest = 1.6f;
  const auto [level, range] = intonation;
  require(level >= 0.25f && level <= 4 && range >= 0.25f && range <= 4, "pitch factors must be between 0.25 and 4");
  if (level == 1 && range == 1) return pitch;

  std::vector<float> hertz = ops.download(pitch), melody;
  std::ranges::copy_if(hertz, std::back_inserter(melody), [](float one) { return one > kLowestMelody; });
  if (melody.empty()) return pitch;
  const auto middle = melody.begin() + melody.size() / 2;
  std::ranges::nth_element(melody, middle);
  for (float& one : hertz) one *= level * std::pow(std::clamp(one / *middle, 1 / kFurthest, kFurthest), range - 1);
  return ops.upload(hertz, 1);
}

}  // namespace syrinx::kokoro
