#include "cpu/head.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

namespace syrinx::cpu {
namespace {

constexpr int kMultiple = ProductKernels::kChannelMultiple;

}  // namespace

Block HeadMemory::keyPanel(int first, int length) const {
  const int rows = depth_ / perFloat();
  return {data_ + first * rows, rows, std::min(kPanel, roundUp(length - first, kMultiple)), kPanel};
}

void HeadMemory::write(int first, Block keys, Block values) const {
  const Kernels& kernels = Kernels::get();
  thread_local std::vector<float> buffer;
  buffer.resize(std::max<size_t>(buffer.size(), kMultiple * depth_));
  auto* const halves = reinterpret_cast<uint16_t*>(buffer.data());

  for (int done = 0; done < keys.rows;) {
    const int row = first + done, count = std::min(keys.rows - done, kMultiple - row % kMultiple);
    Block some{keys.row(done), count, depth_, keys.stride};
    if (half_) kernels.toBf16(some, halves, depth_), some = {buffer.data(), count, depth_ / 2};
    const Block panel = keyPanel(row - row % kPanel, capacity_);
    for (int channel = 0; channel < panel.rows; ++channel) {
      float* const into = panel.row(channel) + row % kPanel;
      for (int at = 0; at < count; ++at) into[at] = some.row(at)[channel];
      // Products run over whole vectors, and would be slowed by stray denormal numbers.
      std::fill(into + count, into + kMultiple - row % kMultiple, 0.f);
    }
    done += count;
  }

  Block into = this->values(capacity_);
  into.data = into.row(first / perFloat());
  if (!half_) return kernels.pointwise(values, {}, into);
  if (first % 2 == 1 && values.rows > 0) {  // It completes a pair.
    kernels.toBf16({values.data, 1, depth_}, halves, depth_);
    for (int at = 0; at < depth_; ++at) std::memcpy(reinterpret_cast<char*>(into.data + at) + 2, halves + at, 2);
    values = {values.row(1), values.rows - 1, depth_, values.stride};
    into.data = into.row(1);
  }
  kernels.toBf16RowPairs(values, into);
}

size_t HeadReader::scratchFloats(int length, int depth) {
  return 2 * kQueries * static_cast<size_t>(roundUp(std::max(length, depth), kMultiple));
}

HeadReader::HeadReader(const HeadMemory& memory, int length, float* scratch)
    : memory_(memory),
      length_(length),
      scores_{scratch, kQueries, roundUp(length, kMultiple)},
      narrowed_(scores_.row(kQueries)) {}

// As the left operand of a product. Valid until the next call.
Block HeadReader::narrow(Block x) const {
  if (!memory_.half()) return x;
  kernels_.toBf16(x, reinterpret_cast<uint16_t*>(narrowed_), x.channels);
  return {narrowed_, x.rows, x.channels / 2};
}

void HeadReader::multiply(Block left, Block right, Block into) const {
  (memory_.half() ? kernels_.multiplyPairs : kernels_.multiply)(narrow(left), right, into);
}

void HeadReader::score(Block queries) const {
  const Block left = narrow(queries);
  const auto product = memory_.half() ? kernels_.multiplyPairs : kernels_.multiply;
  for (int first = 0; first < length_; first += HeadMemory::kPanel) {
    const Block panel = memory_.keyPanel(first, length_);
    product(left, panel, {scores_.data + first, left.rows, panel.channels, scores_.stride});
  }
}

std::span<const float> HeadReader::weigh(int query, int visible, const float* offsets) const {
  float* const row = scores_.row(query);
  kernels_.softmax(row, offsets, visible, 1 / std::sqrt(static_cast<float>(memory_.depth())));
  std::fill(row + visible, row + scores_.channels, 0.f);
  return {row, static_cast<size_t>(visible)};
}

void HeadReader::mix(Block into) const {
  multiply({scores_.data, into.rows, scores_.channels}, memory_.values(length_), into);
}

}  // namespace syrinx::cpu
