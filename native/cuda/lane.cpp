#include "cuda/lane.h"

#include <cstring>

namespace syrinx::cuda {
namespace {

constexpr size_t kOutboxBytes = 4 << 20;
// Scratch memory up to this size stays with its lane, and so at the addresses that its graphs know. Larger work gains
// nothing from graphs.
constexpr size_t kKeptScratchBytes = 32 << 20;

constexpr size_t padded(size_t bytes) { return (bytes + 15) / 16 * 16; }

}  // namespace

Lane::Lane(Gpu& gpu, Pool& pool, std::function<void()> makeRoom)
    : holdings_(
          pool, [this] { wait(); }, std::move(makeRoom)),
      workspace_(holdings_.allocateExactly(Gpu::kWorkspaceBytes)),
      tape_(holdings_.allocateExactly(kTapeBytes)),
      outbox_(gpu.pin(kOutboxBytes)),
      results_(gpu.pin(kResultBytes)) {
  stream_ = gpu.openStream(workspace_.get());
}

std::byte* Lane::reserveScratch(size_t bytes) {
  if (bytes > scratchBytes_) {
    if (scratch_) holdings_.hold(std::exchange(scratch_, {}));
    scratchBytes_ = 0;
    bytes = bucket(std::max(bytes, kKeptScratchBytes));
    scratch_ = holdings_.allocateExactly(bytes);
    scratchBytes_ = bytes;
  }
  return static_cast<std::byte*>(scratch_.get());
}

const void* Lane::place(std::span<const std::byte> bytes) {
  if (bytes.size() > kMostTableBytes) {
    const Block block = holdings_.allocate(bytes.size());
    upload(block.get(), bytes);
    return block.get();
  }
  if (tapeEnd_ + bytes.size() > kTapeBytes) flush();
  std::ranges::copy(bytes, draft_.begin() + tapeEnd_);
  return onTape(std::exchange(tapeEnd_, tapeEnd_ + padded(bytes.size())));
}

const void* Lane::record(std::span<const std::byte> call) {
  tapeBegin_ -= padded(call.size());
  std::ranges::copy(call, draft_.begin() + tapeBegin_);
  return onTape(tapeBegin_);
}

void Lane::add(const Command& command) {
  commands_.push_back(command);
  if (commands_.size() == kMostCommands) flush();
}

void Lane::upload(void* to, std::span<const std::byte> bytes) {
  if (bytes.size() > kMostTableBytes) {
    flush();
    return send(to, bytes);
  }
  const int words = static_cast<int>(bytes.size() / sizeof(uint32_t));
  launch(CopyWords{static_cast<const uint32_t*>(place(bytes)), static_cast<uint32_t*>(to), words},
         divideUp(words, kThreads));
}

// Through pinned memory, so that the copy engine works while this thread and the other streams go on.
void Lane::send(void* to, std::span<const std::byte> bytes) {
  for (size_t done = 0, size; done < bytes.size(); done += size) {
    size = std::min(bytes.size() - done, kOutboxBytes);
    if (outboxUsed_ + size > kOutboxBytes) stream_->wait(), outboxUsed_ = 0;
    void* const pinned =
        static_cast<std::byte*>(outbox_.get()) + std::exchange(outboxUsed_, outboxUsed_ + aligned(size));
    std::memcpy(pinned, bytes.data() + done, size);
    stream_->send(static_cast<std::byte*>(to) + done, pinned, size);
  }
}

void Lane::flush() {
  const size_t begin = std::exchange(tapeBegin_, kTapeMiddle), end = std::exchange(tapeEnd_, kTapeMiddle);
  std::vector<Command> commands = std::exchange(commands_, {});
  if (commands.empty()) return;
  send(onTape(begin), std::span(draft_).subspan(begin, end - begin));
  graphs_.run(*stream_, std::move(commands));
}

void Lane::wait() {
  if (!stream_) return;
  try {
    flush();
  } catch (...) {
    stream_->wait();  // What did start must end before its memory serves anything else.
    throw;
  }
  stream_->wait();
  outboxUsed_ = 0;
}

void Lane::finish() {
  wait();
  holdings_.clear();
  if (scratchBytes_ > kKeptScratchBytes) scratch_.reset(), scratchBytes_ = 0;
}

}  // namespace syrinx::cuda
