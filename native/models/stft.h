#pragma once

#include "core/ops.h"

namespace syrinx {

// A Hann window whose cosine has this period: the length for a periodic window, and one less for a symmetric one.
std::vector<float> hannWindow(int length, int period);

// A short-time Fourier transform, as a convolution over a signal laid out in rows of one hop. Speech models use short
// windows, for which the direct product costs less than 1% of their work on any device.
class Stft {
 public:
  struct Spectrum {
    Tensor real, imaginary;
  };

  // Gives the lowest `bins` bins. Any above the Nyquist frequency are zero, and serve to fill whole vectors.
  Stft(Ops& ops, const std::vector<float>& window, int fftSize, int hop, int bins);

  // The samples that this many frames take. The first frame's window starts at the first sample.
  int samplesFor(int frames) const { return (frames + filter_->shape.taps - 1) * filter_->shape.inputs; }
  Spectrum transform(const Tensor& signal) const;

 private:
  Ops& ops_;
  Filter filter_;
};

}  // namespace syrinx
