#include "cuda/nvidia/stream.h"

#include <chrono>
#include <mutex>
#include <thread>

#include "cuda/nvidia/cublas.h"
#include "cuda/nvidia/cudnn.h"
#include "cuda/nvidia/library.h"

namespace syrinx::cuda {
namespace {

// Waking a thread takes as long as decoding a token, so one that waits looks out for this long before it sleeps.
constexpr std::chrono::microseconds kVigil{300};

class NvidiaGraph final : public Graph {
 public:
  NvidiaGraph(int gpu, cudaStream_t stream, cudaGraphExec_t graph)
      : gpu_(gpu), stream_(stream), graph_(graph, cudaGraphExecDestroy) {}

  void replay() override {
    check(cudaSetDevice(gpu_));
    check(cudaGraphLaunch(graph_.get(), stream_));
  }

 private:
  const int gpu_;
  const cudaStream_t stream_;
  const Owned<cudaGraphExec_t> graph_;
};

// Any thread may use it next, so each call chooses the GPU anew.
class NvidiaStream final : public Stream {
 public:
  NvidiaStream(int gpu, void* workspace) : gpu_(gpu) {
    check(cudaSetDevice(gpu_));
    cudaStream_t stream;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    stream_.reset(stream, cudaStreamDestroy);
    cudaEvent_t event;
    check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming));
    done_.reset(event, cudaEventDestroy);
    cublas_ = std::make_unique<Cublas>(stream, workspace);
    cudnn_ = openCudnn(gpu, stream, workspace);
  }

  ~NvidiaStream() override {
    const std::lock_guard lock(captureMutex());
    cudaSetDevice(gpu_);
    cudnn_.reset();
    cublas_.reset();
  }

  bool offers(const ConvolutionShape& shape) override { return chooseGpu(), cudnn_ && cudnn_->offers(shape); }
  bool offers(const AttentionShape& shape) override { return chooseGpu(), cudnn_ && cudnn_->offers(shape); }

  void send(void* to, const void* pinned, size_t bytes) override {
    chooseGpu();
    check(cudaMemcpyAsync(to, pinned, bytes, cudaMemcpyHostToDevice, stream_.get()));
  }

  void run(std::span<const Command> commands) override {
    chooseGpu();
    for (const Command& command : commands) std::visit([&](const auto& kind) { start(kind); }, command);
  }

  std::unique_ptr<Graph> capture(std::span<const Command> commands) override {
    const std::shared_lock lock(captureMutex());
    chooseGpu();
    check(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeThreadLocal));
    bool complete = true;
    try {
      run(commands);
    } catch (const std::exception&) {
      complete = false;  // If it was not the capture that the command minded, it fails again when it is run.
    }
    cudaGraph_t captured = nullptr;
    cudaGraphExec_t graph = nullptr;
    complete = cudaStreamEndCapture(stream_.get(), &captured) == cudaSuccess && complete &&
               cudaGraphInstantiateWithFlags(&graph, captured, 0) == cudaSuccess;
    if (captured) cudaGraphDestroy(captured);
    if (complete) return std::make_unique<NvidiaGraph>(gpu_, stream_.get(), graph);
    cudaGetLastError();
    return nullptr;
  }

  void wait() override {
    chooseGpu();
    check(cudaEventRecord(done_.get(), stream_.get()));
    const auto bedtime = std::chrono::steady_clock::now() + kVigil;
    while (cudaEventQuery(done_.get()) == cudaErrorNotReady && std::chrono::steady_clock::now() < bedtime) {
      std::this_thread::yield();
    }
    check(cudaEventSynchronize(done_.get()));
  }

 private:
  void chooseGpu() const { check(cudaSetDevice(gpu_)); }

  void start(Launch launch) {
    void* arguments[] = {&launch.argument};
    check(cudaLaunchKernel(launch.kernel, dim3(launch.blocks), dim3(launch.threads), arguments, 0, stream_.get()));
  }

  void start(const Product& product) { cublas_->run(product); }
  void start(const Convolution& convolution) { cudnn_->run(convolution); }
  void start(const Attention& attention) { cudnn_->run(attention); }

  const int gpu_;
  Owned<cudaStream_t> stream_;
  Owned<cudaEvent_t> done_;
  std::unique_ptr<Cublas> cublas_;
  std::unique_ptr<Cudnn> cudnn_;
};

}  // namespace

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw std::runtime_error(std::string("CUDA failed: ") + cudaGetErrorString(status));
}

std::shared_mutex& captureMutex() {
  static std::shared_mutex mutex;
  return mutex;
}

std::unique_ptr<Stream> openStream(int gpu, void* workspace) { return std::make_unique<NvidiaStream>(gpu, workspace); }

}  // namespace syrinx::cuda
