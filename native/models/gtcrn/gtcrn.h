#pragma once

#include "core/model.h"
#include "models/loader.h"

namespace syrinx::gtcrn {

// GTCRN, which takes the noise out of speech. The values are as many samples as went in, with no delay.
std::unique_ptr<Analyzer> load(Ops& ops, const LoadSettings& settings);

}  // namespace syrinx::gtcrn
