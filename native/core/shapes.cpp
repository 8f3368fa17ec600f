#include "core/shapes.h"

#include "core/require.h"

namespace syrinx {
namespace {

bool hasShape(const Tensor& x, int rows, int channels) { return x && x.rows() == rows && x.channels() == channels; }

void checkHeads(int channels, int heads) {
  require(heads > 0 && channels % (16 * heads) == 0, "a head's channels must be a multiple of 16");
}

template <typename OutputRows>
Tensor allocateSequences(Ops& ops, const Tensor& x, int channels, const OutputRows& outputRows) {
  std::vector<int> lengths;
  int rows = 0;
  for (int index = 0; index < x.sequenceCount(); ++index) {
    rows += lengths.emplace_back(outputRows(x.sequence(index).size()));
  }
  return ops.allocate(rows, channels).withSequences(lengths);
}

}  // namespace

void checkSize(int rows, int channels) { require(rows >= 0 && channels > 0, "a tensor needs channels"); }

void checkAlike(const Tensor& a, const Tensor& b) {
  require(a && hasShape(b, a.rows(), a.channels()), "tensors must have the same shape");
}

void checkFilter(const FilterShape& shape) {
  require(shape.inputs > 0 && shape.outputs > 0 && shape.taps > 0 && shape.dilation > 0 && shape.stride > 0 &&
              shape.padding >= 0,
          "a filter's sizes must be positive");
  require(shape.taps > 1 || shape.stride == 1, "a linear layer has no stride");
}

void checkWeights(const FilterShape& shape, const FilterWeights& weights) {
  require(weights.weights.size() == static_cast<size_t>(shape.outputs) * shape.inputs * shape.taps,
          "a filter's weights must match its shape");
  require(weights.bias.empty() || std::ssize(weights.bias) == shape.outputs, "a filter's bias must match its shape");
}

void checkNorm(int channels, const LayerNorm& norm) {
  require(hasShape(norm.gain, 1, channels) && hasShape(norm.bias, 1, channels), "a norm must match its input");
}

void checkPointwise(int channels, const Pointwise& function) {
  require((!function.scale || hasShape(function.scale, 1, channels)) &&
              (!function.shift || hasShape(function.shift, 1, channels)) &&
              (function.activation != Activation::kSnake || hasShape(function.alpha, 2, channels)),
          "a pointwise function must match its input");
}

void checkAttention(const Tensor& queries, const Tensor& keys, const Tensor& values, int heads,
                    const RelativePositions* relative) {
  checkAlike(queries, keys);
  checkAlike(queries, values);
  const int channels = queries.channels();
  checkHeads(channels, heads);
  if (!relative) return;
  require(relative->keys.rows() == channels && relative->keys.channels() % 2 == 1 &&
              hasShape(relative->contentBias, 1, channels) && hasShape(relative->positionBias, 1, channels),
          "relative positions must match the queries");
  for (int index = 0; index < queries.sequenceCount(); ++index) {
    require(queries.sequence(index).size() <= relative->reach() + 1, "a sequence is longer than its positions reach");
  }
}

void checkNearby(const Tensor& queries, const Tensor& keys, const Tensor& values, const NearbyPositions& nearby) {
  checkAlike(nearby.keys, nearby.values);
  require(nearby.keys.rows() % 2 == 1 && queries.channels() % nearby.keys.channels() == 0,
          "nearby positions must be centred, and as wide as a head");
  checkAttention(queries, keys, values, queries.channels() / nearby.keys.channels(), nullptr);
}

void checkMemory(const MemoryShape& shape) {
  require(shape.capacity > 0 && shape.channels > 0, "a memory's sizes must be positive");
  checkHeads(shape.channels, shape.heads);
}

void checkRemembered(std::span<AttentionMemory* const> memories, const Tensor& keys, const Tensor& values) {
  checkAlike(keys, values);
  require(std::ssize(memories) == keys.sequenceCount(), "each sequence of keys needs a memory");
  for (int index = 0; const AttentionMemory* memory : memories) {
    const int rows = keys.sequence(index++).size();
    require(keys.channels() == memory->shape.channels && memory->length + rows <= memory->shape.capacity,
            "keys and values must fit their memory");
  }
}

void checkLogits(const Tensor& logits) { require(logits.channels() > 0, "there must be something to choose"); }

Tensor uploadOutput(Ops& ops, std::span<const float> values, int channels) {
  require(channels > 0 && values.size() % channels == 0, "values must fill whole rows");
  return ops.allocate(static_cast<int>(values.size() / channels), channels);
}

Tensor gatherOutput(Ops& ops, const Tensor& table, std::span<const int> rows) {
  for (const int row : rows) require(0 <= row && row < table.rows(), "an index must lie within its table");
  return ops.allocate(static_cast<int>(rows.size()), table.channels());
}

Tensor convolutionOutput(Ops& ops, const Tensor& x, const FilterShape& shape, const Fusion& fusion) {
  require(x.channels() == shape.inputs, "a filter must match its input");
  if (fusion.norm) checkNorm(shape.inputs, *fusion.norm);
  checkPointwise(shape.inputs, fusion.before);
  checkPointwise(shape.outputs, fusion.after);
  const Tensor y = allocateSequences(ops, x, shape.outputs, [&](int rows) { return shape.outputRows(rows); });
  if (fusion.residual) checkAlike(y, fusion.residual);
  return y;
}

Tensor depthwiseOutput(Ops& ops, const Tensor& x, const Depthwise& filter, const Pointwise& after) {
  const int channels = filter.weights.channels();
  require(filter.stride > 0 && filter.width > 0 && filter.weights.rows() == filter.taps * filter.widthTaps &&
              hasShape(filter.bias, 1, channels) &&
              (x.channels() == filter.width || x.channels() == filter.width * channels),
          "a depthwise filter must match its input");
  checkPointwise(channels, after);
  return allocateSequences(ops, x, divideUp(filter.width, filter.stride) * channels,
                           [&](int rows) { return divideUp(rows, filter.stride); });
}

Recalled recallOutput(Ops& ops, const Tensor& queries, std::span<const AttentionMemory* const> memories,
                      const Recall& how) {
  require(std::ssize(memories) == queries.sequenceCount(), "each sequence of queries needs a memory");
  const MemoryShape& shape = memories[0]->shape;
  for (int index = 0; const AttentionMemory* memory : memories) {
    const int rows = queries.sequence(index++).size();
    require(memory->shape == shape && shape.channels == queries.channels(), "memories must match their queries");
    require(memory->length >= std::max(1, how.causal ? rows : 0), "a memory must hold what is recalled");
  }
  for (const int head : how.watchedHeads) require(0 <= head && head < shape.heads, "a watched head must exist");
  const int watched = static_cast<int>(how.watchedHeads.size());
  return {ops.allocate(queries.rows(), shape.channels).withSequencesOf(queries),
          watched > 0 ? ops.allocate(queries.rows(), watched * shape.capacity).withSequencesOf(queries) : Tensor()};
}

Tensor cellOutput(Ops& ops, const Tensor& gates, const Tensor& cell) {
  require(gates.rows() == cell.rows() && gates.channels() == 4 * cell.channels(), "a cell has four gates");
  return ops.like(cell);
}

Tensor recurOutput(Ops& ops, const Tensor& gates, const Tensor& recurrent) {
  const int units = recurrent.rows() / 2;
  require(recurrent.channels() == 4 * units && gates.channels() == 8 * units, "a cell has four gates");
  return ops.allocate(gates.rows(), 2 * units).withSequencesOf(gates);
}

Tensor recurGatedOutput(Ops& ops, const Tensor& gates, const Tensor& recurrent, const Tensor& bias) {
  const int units = recurrent.rows();
  require(recurrent.channels() == 3 * units && gates.channels() == 3 * units, "a gated unit has three gates");
  checkAlike(recurrent.sliceRow(0), bias);
  return ops.allocate(gates.rows(), units).withSequencesOf(gates);
}

Tensor summaryOutput(Ops& ops, const Tensor& x) {
  require(x.sequenceCount() == 1 && x.rows() > 0, "statistics are those of one sequence");
  return ops.allocate(kStatisticCount, x.channels());
}

}  // namespace syrinx
