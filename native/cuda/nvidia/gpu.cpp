#include "cuda/gpu.h"

#include <mutex>
#include <set>

#include "cuda/nvidia/cublas.h"
#include "cuda/nvidia/cudnn.h"
#include "cuda/nvidia/stream.h"

namespace syrinx::cuda {
namespace {

constexpr int kTuring = 75;
// What the driver and the libraries need for kernels and graphs that they have yet to load. They do not fail gently.
constexpr size_t kHeadroomBytes = 256 << 20;

// The GPUs on which this process has had memory.
std::set<int>& usedGpus = *new std::set<int>;
std::mutex usedMutex;

std::string versionText(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

class NvidiaGpu final : public Gpu {
 public:
  explicit NvidiaGpu(int index) : index_(index) {
    cudaDeviceProp properties;
    check(cudaGetDeviceProperties(&properties, index));
    name_ = properties.name;
    if (properties.major * 10 + properties.minor < kTuring) {
      throw std::runtime_error("the " + name_ + " is older than Turing (GeForce 16 and 20, T4)");
    }
  }

  std::string name() const override { return name_; }

  GpuMemory memory() override {
    GpuMemory memory;
    check(cudaSetDevice(index_));
    check(cudaMemGetInfo(&memory.free, &memory.total));
    return memory;
  }

  void* allocate(size_t bytes) override {
    {
      const std::lock_guard lock(usedMutex);
      usedGpus.insert(index_);
    }
    if (memory().free < bytes + kHeadroomBytes) return nullptr;
    void* block;
    const cudaError_t status = cudaMalloc(&block, bytes);
    if (status == cudaErrorMemoryAllocation) return cudaGetLastError(), nullptr;
    check(status);
    return block;
  }

  void free(void* block) noexcept override {
    const std::lock_guard lock(captureMutex());
    cudaSetDevice(index_);
    cudaFree(block);
  }

  std::shared_ptr<void> pin(size_t bytes) override {
    void* block;
    check(cudaSetDevice(index_));
    check(cudaHostAlloc(&block, bytes, cudaHostAllocMapped | cudaHostAllocPortable));
    return {block, [](void* pinned) {
              const std::lock_guard lock(captureMutex());
              cudaFreeHost(pinned);
            }};
  }

  std::unique_ptr<Stream> openStream(void* workspace) override { return cuda::openStream(index_, workspace); }

 private:
  const int index_;
  std::string name_;
};

}  // namespace

Survey survey() {
  const std::string generation = std::to_string(CUDART_VERSION / 1000);
  Survey found{.toolkit = versionText(CUDART_VERSION)};
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) {
    found.obstacle = "There is no NVIDIA driver. Install one for CUDA " + generation + ".";
    return found;
  }
  found.driver = versionText(driver);

  const cudaError_t status = cudaGetDeviceCount(&found.gpus);
  if (status != cudaSuccess) {
    found.gpus = 0;
    found.obstacle =
        status == cudaErrorInsufficientDriver
            ? "The NVIDIA driver is for CUDA " + found.driver + ". Install one for CUDA " + generation + "."
            : std::string("The NVIDIA driver offers no GPU: ") + cudaGetErrorString(status) + ".";
    return found;
  }
  try {
    found.cublas = cublasVersion();
  } catch (const std::runtime_error& error) {
    found.obstacle = std::string("cuBLASLt did not open (") + error.what() + "). Install libcublas-" + generation +
                     "-" + std::to_string(CUDART_VERSION % 1000 / 10) + ".";
  }
  found.cudnn = cudnnVersion();
  return found;
}

std::shared_ptr<Gpu> openGpu(int index) { return std::make_shared<NvidiaGpu>(index); }

void leaveGpu(int index) {
  const std::lock_guard lock(usedMutex);
  // It ends this process's context there, and touches no other process.
  if (!usedGpus.contains(index) && cudaSetDevice(index) == cudaSuccess) cudaDeviceReset();
  cudaGetLastError();
}

}  // namespace syrinx::cuda
