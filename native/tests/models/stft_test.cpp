#include "models/stft.h"

#include <cmath>
#include <numbers>

#include "tests/support/reference_ops.h"
#include "tests/support/trials.h"

namespace syrinx {
namespace {

TEST_CASE("a Hann window is periodic or symmetric, by its period") {
  Ops& host = referenceOps();
  const auto row = [&](const std::vector<float>& values) { return Values(host, host.upload(values, 1)); };
  checkClose(row(hannWindow(4, 4)), row({0, 0.5f, 1, 0.5f}), 1e-7);
  checkClose(row(hannWindow(4, 3)), row({0, 0.75f, 0.75f, 0}), 1e-7);
}

TEST_CASE("Stft matches a direct DFT") {
  struct Layout {
    int length, fftSize, hop, bins;
  };
  for (const Layout layout : {Layout{400, 512, 160, 272}, {20, 20, 5, 16}, {7, 9, 7, 5}, {30, 64, 4, 10}}) {
    CAPTURE(layout.length);
    forSeeds(3, [&](Random& random) {
      Ops& ops = testedOps();
      const int frames = random.between(1, 30);
      const std::vector<float> window = random.reals(layout.length, 0, 1 / std::sqrt(layout.length));
      const Stft stft(ops, window, layout.fftSize, layout.hop, layout.bins);
      const std::vector<float> signal = random.reals(stft.samplesFor(frames));

      std::vector<float> real, imaginary;
      for (int frame = 0; frame < frames; ++frame) {
        for (int bin = 0; bin < layout.bins; ++bin) {
          double cosines = 0, sines = 0;
          for (int at = 0; at < layout.length && 2 * bin <= layout.fftSize; ++at) {
            const double sample = window[at] * signal.at(frame * layout.hop + at);
            const double angle = -2 * std::numbers::pi * bin * at / layout.fftSize;
            cosines += sample * std::cos(angle), sines += sample * std::sin(angle);
          }
          real.push_back(cosines), imaginary.push_back(sines);
        }
      }
      const Stft::Spectrum spectrum = stft.transform(ops.upload(signal, 1));
      checkClose({ops, spectrum.real}, {ops, ops.upload(real, layout.bins)}, kFp32Tolerance);
      checkClose({ops, spectrum.imaginary}, {ops, ops.upload(imaginary, layout.bins)}, kFp32Tolerance);
    });
  }
}

}  // namespace
}  // namespace syrinx
