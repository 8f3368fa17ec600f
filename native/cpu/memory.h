#pragma once

#include <cstddef>
#include <memory>

namespace syrinx::cpu {

// Memory for activations, aligned for vectors. Freed blocks are kept for reuse, up to a cap, because fresh pages
// cost more than most ops.
std::shared_ptr<void> allocateWorking(size_t bytes);

// Memory for weights, on huge pages where the system has them: each request streams through all of it.
std::shared_ptr<void> allocateLasting(size_t bytes);

// A buffer of the calling thread, valid until its next call.
float* threadScratch(size_t floats);

}  // namespace syrinx::cpu
