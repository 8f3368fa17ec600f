#include "cpu/cpu_ops.h"
#include "tests/bench/device.h"

namespace syrinx {

std::unique_ptr<Ops> openDevice(ThreadPool& pool) { return makeCpuOps(pool); }

}  // namespace syrinx
