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
class Head {
 public:
  Head(const AttentionInput& input, Span rows, Span channels)
      : input_(input), rows_(rows), channels_(channels), length_(rows.size()), depth_(channels.size()) {
    const int paddedLength = roundUp(length_, kMultiple), band = roundUp(length_ + kQueries - 1, kMultiple);
    keys_ = {nullptr, depth_, paddedLength, spread(length_)};
    values_ = {nullptr, length_, depth_, spread(depth_)};
    positions_ = {nullptr, input.relative ? depth_ : 0, length_ + band, spread(length_ + band)};
    queries_ = {nullptr, kQueries, depth_};
    scores_ = {nullptr, kQueries, paddedLength};
    positionScores_ = {nullptr, kQueries, band};
    const auto blocks = {&keys_, &values_, &positions_, &queries_, &scores_, &positionScores_};
    size_t floats = 0;
    for (const Block* block : blocks) floats += block->rows * block->stride;
    float* next = threadScratch(floats);
    for (Block* block : blocks) block->data = std::exchange(next, next + block->rows * block->stride);
  }

  void run(const Tensor& y) {
    gatherKeysAndValues();
    if (input_.relative) gatherPositions();
    for (int first = 0; first < length_; first += kQueries) {
      attend(Span{first, first + kQueries}.within({0, length_}), y);
    }
  }

 private:
  void gatherKeysAndValues() {
    const Block keys = Block::of(input_.keys, rows_, channels_);
    for (int first = 0; first < keys_.channels; first += kMultiple) {
      const float* from[kMultiple];
      for (int at = 0; at < kMultiple; ++at) from[at] = keys.row(std::min(first + at, length_ - 1));
      for (int channel = 0; channel < depth_; ++channel) {
        for (int at = 0; at < kMultiple; ++at) keys_.row(channel)[first + at] = from[at][channel];
      }
    }
    kernels_.pointwise(Block::of(input_.values, rows_, channels_), {}, values_);
  }

  // Column c is for a key that lies c − (length − 1) rows after the query.
  void gatherPositions() {
    const int count = 2 * length_ - 1, first = input_.relative->reach() - (length_ - 1);
    for (int channel = 0; channel < depth_; ++channel) {
      float* const row = positions_.row(channel);
      std::copy_n(input_.relative->keys.row(channels_.begin + channel) + first, count, row);
      std::fill(row + count, row + positions_.channels, 0.f);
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
    kernels_.multiply(relative ? biased(queries, relative->contentBias) : queries, keys_, scores_);
    if (relative) {
      const Block band{positions_.data + length_ - group.end, depth_, positionScores_.channels, positions_.stride};
      kernels_.multiply(biased(queries, relative->positionBias), band, positionScores_);
    }
    const float scale = 1 / std::sqrt(static_cast<float>(depth_));
    for (int row = 0; row < group.size(); ++row) {
      const float* const offsets = relative ? positionScores_.row(row) + group.size() - 1 - row : nullptr;
      kernels_.softmax(scores_.row(row), offsets, length_, scale);
    }
    kernels_.multiply({scores_.data, group.size(), length_, scores_.stride}, values_,
                      Block::of(y, group.shifted(rows_.begin), channels_));
  }

  const Kernels& kernels_ = Kernels::get();
  const AttentionInput& input_;
  const Span rows_, channels_;
  const int length_, depth_;
  Block keys_ = {}, values_ = {}, positions_ = {}, queries_ = {}, scores_ = {}, positionScores_ = {};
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
