#pragma once

#include "core/ops.h"
#include "core/thread_pool.h"

namespace syrinx {

// Each benchmark program defines it.
std::unique_ptr<Ops> openDevice(ThreadPool& pool);

}  // namespace syrinx
