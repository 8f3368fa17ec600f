#include <stdexcept>

#include "cuda/gpu.h"

// Takes the place of nvidia/ in a build that found no toolkit.
namespace syrinx::cuda {

Survey survey() {
  return {.obstacle = "The engine was built without CUDA. Install the CUDA toolkit, 12 or 13, and build it again."};
}

std::shared_ptr<Gpu> openGpu(int) { throw std::runtime_error(survey().obstacle); }
void leaveGpu(int) {}

}  // namespace syrinx::cuda
