#include "cuda/cuda_ops.h"
#include "tests/bench/device.h"

namespace syrinx {

std::unique_ptr<Ops> openDevice(ThreadPool&) {
  if (const std::string obstacle = cuda::survey().obstacle; !obstacle.empty()) throw std::runtime_error(obstacle);
  return makeCudaOps(cuda::openGpu(0));
}

}  // namespace syrinx
