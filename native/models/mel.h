#pragma once

#include "core/ops.h"

namespace syrinx {

// Sums the lowest `bins` bins of a power spectrum at the recognition rate into triangles of equal area, spaced on
// Slaney's mel scale. No band has weight at or above the Nyquist frequency.
Filter prepareMelBands(Ops& ops, int fftSize, int bins, int bands);

}  // namespace syrinx
