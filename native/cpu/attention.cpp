#include "cpu/attention.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cpu/kernels/kernels.h"
#include "cpu/memory.h"

namespace syrinx::cpu {
namespace {

constexpr int kQueries = ProductKernels::kRows;
constexpr int kMultiple = ProductKernels::kChannelMultiple;

// A row length whose rows do not all fall into the same few cache sets.
int spread(int channels) { return roundUp(channels, 2 * kMultiple) + kMultiple; }

// One head of one sequence. Its keys, values and positions are copied side by side, then met by a few queries at a
// time, so the scores never leave the cache and only the band of positions that those queries see is computed.
// In bf16, each float of a product's operands holds two neighbours along the axis that is summed over.
class Head {
 public:
  Head(const AttentionInput& input, Span rows, Span channels)
      : input_(input),
        rows_(rows),
        channels_(channels),
        length_(rows.size()),
        depth_(channels.size()),
        perFloat_(input.half ? 2 : 1) {
    const int paddedLength = roundUp(length_, kMultiple), band = roundUp(length_ + kQueries - 1, kMultiple);
    keys_ = {nullptr, depth_ / perFloat_, paddedLength, spread(length_)};
    values_ = {nullptr, divideUp(length_, perFloat_), depth_, spread(depth_)};
    positions_ = {nullptr, input.relative ? depth_ / perFloat_ : 0, length_ + band, spread(length_ + band)};
    queries_ = {nullptr, kQueries, depth_};
    scores_ = {nullptr, kQueries, paddedLength};
    positionScores_ = {nullptr, kQueries, band};
    narrowed_ = {nullptr, kMultiple, std::max(depth_, paddedLength)};
    const auto blocks = {&keys_, &values_, &positions_, &queries_, &scores_, &positionScores_, &narrowed_};
    size_t floats = 0;
    for (const Block* block : blocks) floats += block->rows * block->stride;
    float* next = threadScratch(floats);
    for (Block* block : blocks) block->data = std::exchange(next, next + block->rows * block->stride);
  }

  void run(const Tensor& y) {
    gatherKeys();
    gatherRows(Block::of(input_.values, rows_, channels_), values_);
    if (input_.relative) gatherPositions();
    for (int first = 0; first < length_; first += kQueries) {
      attend(Span{first, first + kQueries}.within({0, length_}), y);
    }
  }

 private:
  // As the left operand of a product. Valid until the next call.
  Block narrow(Block x) const {
    if (!input_.half) return x;
    const Block pairs{narrowed_.data, x.rows, x.channels / 2};
    kernels_.toBf16(x, reinterpret_cast<uint16_t*>(pairs.data), x.channels);
    return pairs;
  }

  // As the right operand of a product.
  void gatherRows(Block x, Block into) const {
    input_.half ? kernels_.toBf16RowPairs(x, into) : kernels_.pointwise(x, {}, into);
  }

  void multiply(Block left, Block right, Block into) const {
    (input_.half ? kernels_.multiplyPairs : kernels_.multiply)(narrow(left), right, into);
  }

  void gatherKeys() {
    for (int first = 0; first < length_; first += kMultiple) {
      const Span some = Span{first, first + kMultiple}.shifted(rows_.begin).within(rows_);
      const Block keys = narrow(Block::of(input_.keys, some, channels_));
      const float* from[kMultiple];
      for (int at = 0; at < kMultiple; ++at) from[at] = keys.row(std::min(at, keys.rows - 1));
      for (int channel = 0; channel < keys.channels; ++channel) {
        for (int at = 0; at < kMultiple; ++at) keys_.row(channel)[first + at] = from[at][channel];
      }
    }
  }

  // Column c is for a key that lies c − (length − 1) rows after the query.
  void gatherPositions() {
    const int reach = input_.relative->reach();
    const Span needed = Span{reach, reach + 1}.widened(length_ - 1);
    gatherRows(Block::of(input_.relative->keys, channels_, needed), positions_);
    for (int row = 0; row < positions_.rows; ++row) {
      std::fill(positions_.row(row) + needed.size(), positions_.row(row) + positions_.channels, 0.f);
    }
  }

  Block biased(Block queries, const Tensor& bias) {
    const Block sum{queries_.data, queries.rows, depth_};
    kernels_.combine(queries, Combination::kAdd, {bias.row(0) + channels_.begin, queries.rows, depth_, 0}, sum);
    return sum;
  }

  void attend(Span group, const Tensor& y) {
    const RelativePositions* const relative = input_.relative;
    const Block queries = Block::of(input_.queries, group.shifted(rows_.begin), channels_);
    multiply(relative ? biased(queries, relative->contentBias) : queries, keys_, scores_);
    if (relative) {
      const Block band{positions_.data + length_ - group.end, positions_.rows, positionScores_.channels,
                       positions_.stride};
      multiply(biased(queries, relative->positionBias), band, positionScores_);
    }
    const float scale = 1 / std::sqrt(static_cast<float>(depth_));
    for (int row = 0; row < group.size(); ++row) {
      const float* const offsets = relative ? positionScores_.row(row) + group.size() - 1 - row : nullptr;
      kernels_.softmax(scores_.row(row), offsets, length_, scale);
      std::fill(scores_.row(row) + length_, scores_.row(row) + scores_.channels, 0.f);
    }
    multiply({scores_.data, group.size(), scores_.channels}, values_,
             Block::of(y, group.shifted(rows_.begin), channels_));
  }

  const Kernels& kernels_ = Kernels::get();
  const AttentionInput& input_;
  const Span rows_, channels_;
  const int length_, depth_, perFloat_;
  Block keys_ = {}, values_ = {}, positions_ = {}, queries_ = {}, scores_ = {}, positionScores_ = {}, narrowed_ = {};
};

}  // namespace

void attend(ThreadPool& pool, const AttentionInput& input, const Tensor& y) {
  const int depth = y.channels() / input.heads;
  pool.parallelFor(y.sequenceCount() * input.heads, [&](int index) {
    const Span rows = y.sequence(index / input.heads);
    if (rows.size() > 0) Head(input, rows, Span{0, depth}.shifted(index % input.heads * depth)).run(y);
  });
}

}  // namespace syrinx::cpu
