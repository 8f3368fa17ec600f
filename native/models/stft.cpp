#include "models/stft.h"

#include <cmath>
#include <numbers>

namespace syrinx {

constexpr double kTurn = 2 * std::numbers::pi;

std::vector<float> hannWindow(int length, int period) {
  std::vector<float> window(length);
  for (int at = 0; at < length; ++at) window[at] = static_cast<float>(0.5 - 0.5 * std::cos(kTurn * at / period));
  return window;
}

Stft::Stft(Ops& ops, const std::vector<float>& window, int fftSize, int hop, int bins) : ops_(ops) {
  const int length = static_cast<int>(window.size()), taps = divideUp(length, hop), depth = hop * taps;
  std::vector<float> basis(2 * bins * depth);
  for (int bin = 0; bin < bins && bin <= fftSize / 2; ++bin) {
    for (int sample = 0; sample < length; ++sample) {
      const double angle = kTurn * (bin * sample % fftSize) / fftSize;
      const int at = bin * depth + sample % hop * taps + sample / hop;
      basis[at] = static_cast<float>(window[sample] * std::cos(angle));
      basis[at + bins * depth] = static_cast<float>(-window[sample] * std::sin(angle));
    }
  }
  const FilterShape shape{.inputs = hop, .outputs = 2 * bins, .taps = taps, .padding = 0};
  filter_ = ops.prepare(shape, Arithmetic::kFp32, [&] { return FilterWeights{basis}; }, {});
}

Stft::Spectrum Stft::transform(const Tensor& signal) const {
  const Tensor parts = ops_.convolve(signal.reshaped(filter_->shape.inputs), filter_);
  return {parts.part(0, 2), parts.part(1, 2)};
}

}  // namespace syrinx
