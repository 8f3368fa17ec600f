#include "cpu/attention.h"

#include <algorithm>
#include <utility>

#include "cpu/head.h"
#include "cpu/memory.h"

namespace syrinx::cpu {
namespace {

constexpr int kQueries = HeadReader::kQueries;
constexpr int kMultiple = ProductKernels::kChannelMultiple;

// A row length whose rows do not all fall into the same few cache sets.
int spread(int channels) { return roundUp(channels, 2 * kMultiple) + kMultiple; }

// One head of one sequence, attending to itself. Only the band of positions that a group of queries sees is computed.
class SelfAttention {
 public:
  SelfAttention(const AttentionInput& input, Span rows, Span channels)
      : input_(input),
        rows_(rows),
        channels_(channels),
        length_(rows.size()),
        depth_(channels.size()),
        memory_(nullptr, length_, depth_, input.half) {
    const int band = roundUp(length_ + kQueries - 1, kMultiple);
    positions_ = {nullptr, input.relative ? depth_ / memory_.perFloat() : 0, length_ + band, spread(length_ + band)};
    queries_ = {nullptr, kQueries, depth_};
    positionScores_ = {nullptr, kQueries, band};
    const auto blocks = {&positions_, &queries_, &positionScores_};
    size_t floats = memory_.floats() + HeadReader::scratchFloats(length_, depth_);
    for (const Block* block : blocks) floats += block->rows * block->stride;
    float* next = threadScratch(floats);
    for (Block* block : blocks) block->data = std::exchange(next, next + block->rows * block->stride);
    memory_ = memory_.at(next);
    readerScratch_ = next + memory_.floats();
  }

  void run(const Tensor& y) {
    memory_.write(0, Block::of(input_.keys, rows_, channels_), Block::of(input_.values, rows_, channels_));
    if (input_.relative) gatherPositions();
    if (input_.nearby) gatherNearbyKeys();
    const HeadReader reader(memory_, length_, readerScratch_);
    for (int first = 0; first < length_; first += kQueries) {
      const Span group = Span{first, first + kQueries}.within({0, length_});
      input_.nearby ? attendNearby(reader, group, y) : attend(reader, group, y);
    }
  }

 private:
  // Column c is for a key that lies c − (length − 1) rows after the query.
  void gatherPositions() {
    const int reach = input_.relative->reach();
    const Span needed = Span{reach, reach + 1}.widened(length_ - 1);
    const Block table = Block::of(input_.relative->keys, channels_, needed);
    input_.half ? kernels_.toBf16RowPairs(table, positions_) : kernels_.pointwise(table, {}, positions_);
    for (int row = 0; row < positions_.rows; ++row) {
      std::fill(positions_.row(row) + needed.size(), positions_.row(row) + positions_.channels, 0.f);
    }
  }

  Block biased(Block queries, const Tensor& bias) {
    const Block sum{queries_.data, queries.rows, depth_};
    kernels_.combine(queries, Combination::kAdd, {bias.row(0) + channels_.begin, queries.rows, depth_, 0}, sum);
    return sum;
  }

  void attend(const HeadReader& reader, Span group, const Tensor& y) {
    const RelativePositions* const relative = input_.relative;
    const Block queries = Block::of(input_.queries, group.shifted(rows_.begin), channels_);
    reader.score(relative ? biased(queries, relative->contentBias) : queries);
    if (relative) {
      const Block band{positions_.data + length_ - group.end, positions_.rows, positionScores_.channels,
                       positions_.stride};
      reader.multiply(biased(queries, relative->positionBias), band, positionScores_);
    }
    for (int row = 0; row < group.size(); ++row) {
      reader.weigh(row, length_, relative ? positionScores_.row(row) + group.size() - 1 - row : nullptr);
    }
    reader.mix(Block::of(y, group.shifted(rows_.begin), channels_));
  }

  // A column for each position.
  void gatherNearbyKeys() {
    const Tensor& keys = input_.nearby->keys;
    const int columns = roundUp(keys.rows(), kMultiple);
    nearbyKeys_.resize(depth_ * columns);
    for (int at = 0; at < keys.rows() * depth_; ++at) {
      nearbyKeys_[at % depth_ * columns + at / depth_] = keys.row(at / depth_)[at % depth_];
    }
    nearbyScores_.resize(kQueries * columns);
    offsets_.resize(length_);
  }

  void attendNearby(const HeadReader& reader, Span group, const Tensor& y) {
    const int reach = input_.nearby->reach(), columns = roundUp(2 * reach + 1, kMultiple);
    const Block queries = Block::of(input_.queries, group.shifted(rows_.begin), channels_);
    const Block out = Block::of(y, group.shifted(rows_.begin), channels_),
                scores{nearbyScores_.data(), out.rows, columns};
    const auto keysNear = [&](int row) {
      return Span{row - reach, row + reach + 1}.shifted(group.begin).within({0, length_});
    };
    const auto positionsOf = [&](int row) { return keysNear(row).shifted(reach - group.begin - row); };
    reader.score(queries);
    reader.multiply(queries, {nearbyKeys_.data(), depth_, columns}, scores);
    const float* weights[kQueries];
    for (int row = 0; row < out.rows; ++row) {
      const Span keys = keysNear(row);
      std::copy_n(scores.row(row) + positionsOf(row).begin, keys.size(), &offsets_[keys.begin]);
      weights[row] = &reader.weigh(row, length_, offsets_.data())[keys.begin];
      std::fill_n(&offsets_[keys.begin], keys.size(), 0.f);
    }
    reader.mix(out);
    for (int row = 0; row < out.rows; ++row) {
      kernels_.mixRows(weights[row], Block::of(input_.nearby->values, positionsOf(row)), out.row(row), out.row(row));
    }
  }

  const Kernels& kernels_ = Kernels::get();
  const AttentionInput& input_;
  const Span rows_, channels_;
  const int length_, depth_;
  HeadMemory memory_;
  float* readerScratch_;
  Block positions_ = {}, queries_ = {}, positionScores_ = {};
  std::vector<float> nearbyKeys_, nearbyScores_, offsets_;
};

class HeadMemories final : public AttentionMemory {
 public:
  HeadMemories(const MemoryShape& shape, bool half)
      : AttentionMemory(shape),
        layout_(nullptr, shape.capacity, shape.channels / shape.heads, half),
        storage_(allocateWorking(sizeof(float) * layout_.floats() * shape.heads)) {}

  HeadMemory head(int index) const {
    return layout_.at(static_cast<float*>(storage_.get()) + index * layout_.floats());
  }
  Span channelsOf(int head) const { return Span{0, layout_.depth()}.shifted(head * layout_.depth()); }

 private:
  HeadMemory layout_;
  std::shared_ptr<void> storage_;
};

void recallHead(const Tensor& queries, Span rows, const HeadMemories& memory, int head, const Recall& how,
                const Recalled& y) {
  const Span channels = memory.channelsOf(head);
  const HeadReader reader(memory.head(head), memory.length,
                          threadScratch(HeadReader::scratchFloats(memory.length, channels.size())));
  for (int first = rows.begin; first < rows.end; first += kQueries) {
    const Span group = Span{first, first + kQueries}.within(rows);
    reader.score(Block::of(queries, group, channels));
    for (int row = group.begin; row < group.end; ++row) {
      const auto weights = reader.weigh(row - first, memory.length - (how.causal ? rows.end - 1 - row : 0), nullptr);
      for (size_t place = 0; place < how.watchedHeads.size(); ++place) {
        if (how.watchedHeads[place] != head) continue;
        float* const into = y.weights.row(row) + place * memory.shape.capacity;
        std::fill(std::ranges::copy(weights, into).out, into + memory.shape.capacity, 0.f);
      }
    }
    reader.mix(Block::of(y.mixed, group, channels));
  }
}

}  // namespace

void attend(ThreadPool& pool, const AttentionInput& input, const Tensor& y) {
  const int depth = y.channels() / input.heads;
  pool.parallelFor(y.sequenceCount() * input.heads, [&](int index) {
    const Span rows = y.sequence(index / input.heads);
    if (rows.size() > 0) SelfAttention(input, rows, Span{0, depth}.shifted(index % input.heads * depth)).run(y);
  });
}

Memory reserve(const MemoryShape& shape, bool half) { return std::make_shared<HeadMemories>(shape, half); }

void remember(ThreadPool& pool, AttentionMemory& memory, const Tensor& keys, const Tensor& values) {
  const auto& heads = dynamic_cast<const HeadMemories&>(memory);
  pool.parallelFor(memory.shape.heads, [&](int head) {
    const Span rows{0, keys.rows()}, channels = heads.channelsOf(head);
    heads.head(head).write(memory.length, Block::of(keys, rows, channels), Block::of(values, rows, channels));
  });
  memory.length += keys.rows();
}

void recall(ThreadPool& pool, const Tensor& queries, std::span<const AttentionMemory* const> memories,
            const Recall& how, const Recalled& y) {
  const int heads = memories[0]->shape.heads;
  pool.parallelFor(queries.sequenceCount() * heads, [&](int index) {
    const auto& memory = dynamic_cast<const HeadMemories&>(*memories[index / heads]);
    recallHead(queries, queries.sequence(index / heads), memory, index % heads, how, y);
  });
}

}  // namespace syrinx::cpu
