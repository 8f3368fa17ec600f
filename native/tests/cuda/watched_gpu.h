#pragma once

#include <atomic>

#include "cuda/gpu.h"

namespace syrinx::cuda {

// The first GPU, with counts of what it was asked for.
class WatchedGpu final : public Gpu {
 public:
  std::atomic<int> allocations = 0, blocks = 0, graphs = 0;
  // How many more allocations succeed.
  std::atomic<int> allowance = INT32_MAX;

  std::string name() const override { return gpu_->name(); }
  GpuMemory memory() override { return gpu_->memory(); }
  void* allocate(size_t bytes) override {
    if (allowance == 0) return nullptr;
    --allowance, ++allocations, ++blocks;
    return gpu_->allocate(bytes);
  }

  void free(void* block) noexcept override { --blocks, gpu_->free(block); }
  std::shared_ptr<void> pin(size_t bytes) override { return ++allocations, gpu_->pin(bytes); }

  std::unique_ptr<Stream> openStream(void* workspace) override {
    return std::make_unique<WatchedStream>(gpu_->openStream(workspace), graphs);
  }

 private:
  struct WatchedStream final : Stream {
    WatchedStream(std::unique_ptr<Stream> inner, std::atomic<int>& graphs) : inner(std::move(inner)), graphs(graphs) {}

    bool offers(const ConvolutionShape& shape) override { return inner->offers(shape); }
    bool offers(const AttentionShape& shape) override { return inner->offers(shape); }
    void send(void* to, const void* pinned, size_t bytes) override { inner->send(to, pinned, bytes); }
    void run(std::span<const Command> commands) override { inner->run(commands); }
    void wait() override { inner->wait(); }

    std::unique_ptr<Graph> capture(std::span<const Command> commands) override {
      std::unique_ptr<Graph> graph = inner->capture(commands);
      graphs += graph != nullptr;
      return graph;
    }

    const std::unique_ptr<Stream> inner;
    std::atomic<int>& graphs;
  };

  const std::shared_ptr<Gpu> gpu_ = openGpu(0);
};

}  // namespace syrinx::cuda
