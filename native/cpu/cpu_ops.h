#pragma once

#include <memory>

#include "core/ops.h"
#include "core/thread_pool.h"

namespace syrinx {

// The pool must outlive the ops. Tensors and filters need neither.
std::unique_ptr<Ops> makeCpuOps(ThreadPool& pool);

}  // namespace syrinx
