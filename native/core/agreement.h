#pragma once

#include "core/ops.h"

namespace syrinx {

// Runs a little of every op on both devices, and throws, naming the op, if their results differ by more than rounding.
void requireAgreement(Ops& tested, Ops& trusted);

}  // namespace syrinx
