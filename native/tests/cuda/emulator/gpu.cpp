// A GPU made of host memory and fibers, in the place of nvidia/. It runs the back end's own kernels and host code.
// SYRINX_EMULATE=faulty gives the second GPU wrong products. Once it is "lost", that GPU fails every call.

#include "cuda/gpu.h"

#include <cstring>
#include <functional>
#include <utility>

#include "cuda/sizes.h"
#include "tests/cuda/emulator/blocks.h"
#include "tests/cuda/emulator/libraries.h"

namespace syrinx::cuda {
namespace {

constexpr size_t kTotalBytes = size_t{16} << 30;

// All bits set is no number in either precision, so whatever reads unwritten memory spoils its result.
void* allocateSpoilt(size_t bytes) { return std::memset(std::aligned_alloc(kAlignment, aligned(bytes)), 0xff, bytes); }

bool isWished(int gpu, std::string_view trouble) {
  const char* const wish = std::getenv("SYRINX_EMULATE");
  return gpu == 1 && wish && wish == trouble;
}

void requirePresent(int gpu) {
  if (isWished(gpu, "lost")) throw std::runtime_error("CUDA failed: unspecified launch failure");
}

// Does nothing until it is waited for, so memory that is reused or read too early gives a wrong result.
class EmulatedStream final : public Stream {
 public:
  explicit EmulatedStream(int gpu) : gpu_(gpu), faulty_(isWished(gpu, "faulty")) {}

  // Not all shapes, so that the tests take both ways.
  bool offers(const ConvolutionShape& shape) override { return shape.inputs % 16 == 0; }
  bool offers(const AttentionShape& shape) override { return shape.depth % 64 == 0; }

  void send(void* to, const void* pinned, size_t bytes) override {
    queue_.push_back([=] { std::memcpy(to, pinned, bytes); });
  }

  void run(std::span<const Command> commands) override {
    for (Command command : commands) {
      if (Product* const product = std::get_if<Product>(&command); product && faulty_) --product->inputs;
      queue_.push_back([command] { std::visit([](const auto& kind) { emulator::run(kind); }, command); });
    }
  }

  std::unique_ptr<Graph> capture(std::span<const Command> commands) override {
    struct Recording final : Graph {
      Recording(Stream& stream, std::span<const Command> all) : stream(stream), commands(all.begin(), all.end()) {}
      void replay() override { stream.run(commands); }

      Stream& stream;
      const std::vector<Command> commands;
    };
    return std::make_unique<Recording>(*this, commands);
  }

  void wait() override {
    requirePresent(gpu_);
    for (const auto& work : std::exchange(queue_, {})) work();
  }

 private:
  const int gpu_;
  const bool faulty_;
  std::vector<std::function<void()>> queue_;
};

class EmulatedGpu final : public Gpu {
 public:
  explicit EmulatedGpu(int index) : index_(index) {}

  std::string name() const override { return "Emulated GPU"; }
  GpuMemory memory() override { return requirePresent(index_), GpuMemory{kTotalBytes, kTotalBytes}; }
  void* allocate(size_t bytes) override { return requirePresent(index_), allocateSpoilt(bytes); }
  void free(void* block) noexcept override { std::free(block); }
  std::shared_ptr<void> pin(size_t bytes) override { return {allocateSpoilt(bytes), std::free}; }
  std::unique_ptr<Stream> openStream(void*) override { return std::make_unique<EmulatedStream>(index_); }

 private:
  const int index_;
};

}  // namespace

Survey survey() { return {"emulated", "emulated", "emulated", "emulated", 2}; }

std::shared_ptr<Gpu> openGpu(int index) { return std::make_shared<EmulatedGpu>(index); }
void leaveGpu(int) {}

}  // namespace syrinx::cuda
