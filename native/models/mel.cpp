#include "models/mel.h"

#include <algorithm>
#include <cmath>

#include "core/model.h"

namespace syrinx {
namespace {

// Linear to 1 kHz, which is 15 mel, and logarithmic above.
const double kLogStep = std::log(6.4) / 27;
double toMel(double hertz) { return hertz < 1000 ? hertz * 0.015 : 15 + std::log(hertz / 1000) / kLogStep; }
double toHertz(double mel) { return mel < 15 ? mel / 0.015 : 1000 * std::exp((mel - 15) * kLogStep); }

}  // namespace

Filter prepareMelBands(Ops& ops, int fftSize, int bins, int bands) {
  const double spacing = toMel(kRecognitionRate / 2.0) / (bands + 1);
  std::vector<float> weights;
  for (int band = 0; band < bands; ++band) {
    const double low = toHertz(band * spacing), peak = toHertz((band + 1) * spacing);
    const double high = toHertz((band + 2) * spacing);
    for (int bin = 0; bin < bins; ++bin) {
      const double hertz = static_cast<double>(bin) * kRecognitionRate / fftSize;
      const double height = std::min((hertz - low) / (peak - low), (high - hertz) / (high - peak));
      weights.push_back(static_cast<float>(std::max(height, 0.0) * 2 / (high - low)));
    }
  }
  return ops.prepare({bins, bands}, Arithmetic::kFp32, [&] { return FilterWeights{weights}; }, {});
}

}  // namespace syrinx
