#pragma once

#include <array>
#include <utility>

#include "core/tensor.h"
#include "cuda/graphs.h"
#include "cuda/holdings.h"
#include "cuda/kernels/kernels.h"
#include "cuda/sizes.h"

namespace syrinx::cuda {

// A stream, and all that one step needs to queue work on it.
//
// Commands are collected and sent in lists. Our kernels read their arguments from a tape that is sent ahead of each
// list, and the libraries see only weights and this lane's scratch memory. So a list names no tensor and no exact
// length, and the same graph serves the next token, the next layer's batch or another sentence of about that size.
class Lane {
 public:
  static constexpr size_t kResultBytes = 4 << 20;

  Lane(Gpu& gpu, Pool& pool, std::function<void()> makeRoom);

  Holdings& memory() { return holdings_; }
  Stream& stream() { return *stream_; }
  // Where kernels write what the host is to read after `wait`.
  void* results() const { return results_.get(); }

  // Places for one op's use, of these sizes in bytes. The next call takes them back.
  template <typename... Sizes>
  auto scratch(Sizes... bytes) {
    std::byte* next = reserveScratch((aligned(bytes) + ...));
    return std::array{std::exchange(next, next + aligned(bytes))...};
  }

  // A copy on the GPU, which lasts for the next launch only. A launch can have one.
  template <typename Entry>
  const Entry* table(const std::vector<Entry>& entries) {
    return static_cast<const Entry*>(place(std::as_bytes(std::span(entries))));
  }

  template <typename Arguments>
  void launch(const Arguments& arguments, int blocks, int threads = kThreads) {
    static_assert(sizeof(Call<Arguments>) <= kMostCallBytes);
    if (blocks == 0) return;
    const Call<Arguments> call{arguments, blocks};
    add(Launch{kernelOf<Arguments>(), record(std::as_bytes(std::span(&call, 1))), bucket(blocks), threads});
  }

  void add(const Command& command);
  // Whole 32-bit words.
  void upload(void* to, std::span<const std::byte> bytes);
  void wait();
  // Waits, and lets go of the step's memory.
  void finish();

 private:
  static constexpr size_t kMostCommands = 128;
  static constexpr size_t kMostCallBytes = 320;
  static constexpr size_t kMostTableBytes = 32 << 10;
  // Calls grow down from here and tables up, so that a call's place does not depend on the size of any table.
  static constexpr size_t kTapeMiddle = kMostCommands * kMostCallBytes;
  static constexpr size_t kTapeBytes = kTapeMiddle + 2 * kMostTableBytes;

  std::byte* reserveScratch(size_t bytes);
  const void* place(std::span<const std::byte> bytes);
  const void* record(std::span<const std::byte> call);
  std::byte* onTape(size_t offset) const { return static_cast<std::byte*>(tape_.get()) + offset; }
  void send(void* to, std::span<const std::byte> bytes);
  void flush();

  std::unique_ptr<Stream> stream_;
  Holdings holdings_;
  Block workspace_, tape_, scratch_;
  size_t scratchBytes_ = 0;
  std::shared_ptr<void> outbox_, results_;  // Pinned.
  size_t outboxUsed_ = 0;
  Graphs graphs_;
  std::vector<Command> commands_;
  std::vector<std::byte> draft_ = std::vector<std::byte>(kTapeBytes);
  size_t tapeBegin_ = kTapeMiddle, tapeEnd_ = kTapeMiddle;
};

}  // namespace syrinx::cuda
