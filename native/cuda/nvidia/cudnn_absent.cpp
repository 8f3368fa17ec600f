#include "cuda/nvidia/cudnn.h"

// Takes the place of cudnn.cpp in a build that found no headers for it.
namespace syrinx::cuda {

std::string cudnnVersion() { return ""; }
std::unique_ptr<Cudnn> openCudnn(int, cudaStream_t, void*) { return nullptr; }

}  // namespace syrinx::cuda
