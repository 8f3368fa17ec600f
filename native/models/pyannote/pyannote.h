#pragma once

#include "core/model.h"
#include "models/loader.h"

namespace syrinx::pyannote {

// pyannote's segmentation 3.0, which tells up to three speakers apart within 10 s. Frames are 270 samples apart and 991
// long. Each has seven probabilities: that nobody speaks, that A, B or C does alone, and that AB, AC or BC do together.
std::unique_ptr<Analyzer> load(Ops& ops, const LoadSettings& settings);

}  // namespace syrinx::pyannote
