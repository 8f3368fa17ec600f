#pragma once

#include "core/model.h"
#include "models/loader.h"

namespace syrinx::campplus {

// CAM++, which sums up a voice in 192 numbers, scaled to unit length. Silence gives zeros.
std::unique_ptr<Analyzer> load(Ops& ops, const LoadSettings& settings);

}  // namespace syrinx::campplus
