#pragma once

#include "cuda/gpu.h"

namespace syrinx::cuda::emulator {

// Runs a kernel's own code. Each thread goes as far as it can before the next starts, from the first thread or from
// the last by turns, so a missing barrier gives a wrong result. One that some threads never reach ends the program.
void run(const Launch& launch);

}  // namespace syrinx::cuda::emulator
