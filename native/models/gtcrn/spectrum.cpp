#include "models/gtcrn/spectrum.h"

#include <cmath>
#include <numbers>

namespace syrinx::gtcrn {
namespace {

constexpr int kWindow = 2 * kHop;
constexpr int kBins = kHop + 1, kPaddedBins = roundUp(kBins, 16);
constexpr int kLowBins = 65, kHighBins = kBins - kLowBins, kHighBands = kBands - kLowBins;

// Applied on the way in and on the way out, so overlapping frames add up to the signal.
std::vector<float> rootHannWindow() {
  std::vector<float> window = hannWindow(kWindow, kWindow);
  for (float& height : window) height = std::sqrt(height);
  return window;
}

}  // namespace

Spectra::Spectra(Loader& loader) : ops_(loader.ops()), stft_(ops_, rootHannWindow(), kWindow, kHop, kPaddedBins) {
  // The way back to the bins is the same matrix, transposed.
  const std::vector<float> high = loader.read(node("MatMul", 26) + ":1", {kHighBins, kHighBands});
  const auto share = [&](int bin, int band) -> float {
    if (bin < kLowBins || band < kLowBins) return bin == band;
    return bin < kBins ? high[(bin - kLowBins) * kHighBands + band - kLowBins] : 0;
  };
  toBands_ = makeFilter(ops_, {kPaddedBins, kBands}, [&](int band, int bin, int) { return share(bin, band); });
  toBins_ = makeFilter(ops_, {2 * kBands, 2 * kPaddedBins}, [&](int output, int input, int) {
    return output / kPaddedBins == input % 2 ? share(output % kPaddedBins, input / 2) : 0;
  });

  // A hop of samples is the second half of one frame plus the first half of the next.
  const std::vector<float> window = rootHannWindow();
  const FilterShape shape{.inputs = 2 * kPaddedBins, .outputs = kHop, .taps = 2, .padding = 0};
  inverse_ = makeFilter(ops_, shape, [&](int output, int input, int tap) {
    const int bin = input % kPaddedBins, sample = output + (1 - tap) * kHop;
    const double angle = 2 * std::numbers::pi * (bin * sample % kWindow) / kWindow;
    const int copies = bin >= kBins ? 0 : bin % kHop == 0 ? 1 : 2;
    return window[sample] * copies / kWindow * (input < kPaddedBins ? std::cos(angle) : -std::sin(angle));
  });
}

Tensor Spectra::features(const Stft::Spectrum& spectrum) const {
  const auto banded = [&](const Tensor& bins) { return ops_.convolve(bins, toBands_).reshaped(1); };
  const Tensor magnitude = ops_.combine(spectrum.real, Combination::kMagnitude, spectrum.imaginary);
  return inFrames(ops_.joinChannels({banded(magnitude), banded(spectrum.real), banded(spectrum.imaginary)}), kBands);
}

Tensor Spectra::synthesize(const Stft::Spectrum& spectrum, const Tensor& logits) const {
  const Tensor mask = ops_.convolveFused(logits, toBins_, {.before = {Activation::kTanh}});
  const auto times = [&](const Tensor& x, int part) {
    return ops_.combine(x, Combination::kMultiply, mask.part(part, 2));
  };
  const Tensor real = ops_.combine(times(spectrum.real, 0), Combination::kSubtract, times(spectrum.imaginary, 1));
  const Tensor imaginary = ops_.combine(times(spectrum.imaginary, 0), Combination::kAdd, times(spectrum.real, 1));
  return ops_.convolve(ops_.joinChannels({real, imaginary}), inverse_);
}

}  // namespace syrinx::gtcrn
