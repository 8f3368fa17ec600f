#pragma once

#include "core/model.h"
#include "core/ops.h"

namespace syrinx::kokoro {

// Moves and stretches a sentence's planned pitch, given in hertz for each frame.
Tensor intone(Ops& ops, const Tensor& pitch, Intonation intonation);

}  // namespace syrinx::kokoro
