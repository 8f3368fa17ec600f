#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

// All that the back end asks of NVIDIA's runtime and libraries. nvidia/ provides it, and so does the tests' emulator.
namespace syrinx::cuda {

// A kernel of ours, whose one argument is an address on the GPU.
struct Launch {
  const void* kernel;
  const void* argument;
  int blocks;
  int threads;

  auto operator<=>(const Launch&) const = default;
};

// Row-major matrices. Strides count elements, and are multiples of 8.
struct Operand {
  void* data;  // Aligned to 256 bytes.
  int64_t stride;
  int64_t batchStride = 0;

  auto operator<=>(const Operand&) const = default;
};

// y (rows × outputs, in fp32) = x (rows × inputs) · weights, for each of a batch. Sums are in fp32.
struct Product {
  Operand x, weights, y;
  int rows, inputs, outputs;
  int batches = 1;
  bool half = false;         // Of x and the weights.
  bool byInput = false;      // The weights have a row for each input, rather than for each output.
  bool accumulates = false;  // Adds to y.

  auto operator<=>(const Product&) const = default;
};

// In fp16 and without padding. The weights are outputs × taps × inputs, and channels are multiples of 8.
struct ConvolutionShape {
  int rows;  // Of the output.
  int inputs, outputs, taps, dilation, stride;

  int inputRows() const { return (rows - 1) * stride + (taps - 1) * dilation + 1; }
  auto operator<=>(const ConvolutionShape&) const = default;
};

struct Convolution {
  ConvolutionShape shape;
  void *x, *weights, *y;

  auto operator<=>(const Convolution&) const = default;
};

// In fp16, on tensors of rows × sequences × heads × depth. The scores are not scaled.
struct AttentionShape {
  int rows, sequences, heads, depth;

  auto operator<=>(const AttentionShape&) const = default;
};

struct Attention {
  AttentionShape shape;
  void *queries, *keys, *values, *y;
  void* lengths;  // An int for each sequence. Later rows are not attended to, and their results mean nothing.

  auto operator<=>(const Attention&) const = default;
};

using Command = std::variant<Launch, Product, Convolution, Attention>;

// Commands that the driver has prepared, to start them all with one call.
class Graph {
 public:
  virtual ~Graph() = default;
  virtual void replay() = 0;
};

// Does its work in order, and some time after it is asked. One thread uses it at a time.
class Stream {
 public:
  virtual ~Stream() = default;

  // False without cuDNN, or where that has no kernel for the shape.
  virtual bool offers(const ConvolutionShape& shape) = 0;
  virtual bool offers(const AttentionShape& shape) = 0;

  virtual void send(void* to, const void* pinned, size_t bytes) = 0;
  virtual void run(std::span<const Command> commands) = 0;
  // Runs nothing. Null if the driver will not make a graph of them.
  virtual std::unique_ptr<Graph> capture(std::span<const Command> commands) = 0;
  virtual void wait() = 0;
};

struct GpuMemory {
  size_t free = 0;
  size_t total = 0;
};

// Its failures are runtime errors. Any thread may use it.
class Gpu {
 public:
  // What the libraries may use for themselves in each stream.
  static constexpr size_t kWorkspaceBytes = 16 << 20;

  virtual ~Gpu() = default;

  virtual std::string name() const = 0;
  // Throws, as everything does, after a fault that only a new process can mend.
  virtual GpuMemory memory() = 0;
  // Null when the GPU is full.
  virtual void* allocate(size_t bytes) = 0;
  // May wait for every stream.
  virtual void free(void* block) noexcept = 0;
  // Host memory that kernels reach at the same address.
  virtual std::shared_ptr<void> pin(size_t bytes) = 0;
  virtual std::unique_ptr<Stream> openStream(void* workspace) = 0;
};

// What this machine has. A version is empty for what is missing.
struct Survey {
  std::string toolkit = {};  // That the engine was built with.
  std::string driver = {};   // The newest CUDA that it runs.
  std::string cublas = {};
  std::string cudnn = {};
  int gpus = 0;
  // Why no GPU can be used, and what to install. Empty if one can.
  std::string obstacle = {};
};

Survey survey();
std::shared_ptr<Gpu> openGpu(int index);
// Just asking about a GPU's memory makes the driver take some. This gives it back, unless the GPU has been used.
void leaveGpu(int index);

}  // namespace syrinx::cuda
