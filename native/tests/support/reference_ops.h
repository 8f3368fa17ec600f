#pragma once

#include "core/ops.h"

namespace syrinx {

// The plain twin of every primitive: one value at a time, in double, whatever the Arithmetic, with nothing fused.
Ops& referenceOps();

}  // namespace syrinx
