#include "cuda/attention.h"

#include <cmath>

namespace syrinx::cuda {
namespace {

// cuDNN never writes the scores out, which pays for its planning from about this length.
constexpr int kShortestForLibrary = 512;
constexpr size_t kMostForLibrary = 16;
constexpr size_t kMostScores = 16 << 20;

// Sequences that are padded to one length. They lie as rows × sequences × heads × depth, where one stride leads from
// each head of each sequence to the next, so that a batched product takes them all.
class Group {
 public:
  // The longest comes first.
  Group(Lane& lane, const AttentionTask& task, std::span<const Span> sequences)
      : lane_(lane),
        task_(task),
        sequences_(sequences),
        count_(static_cast<int>(sequences.size())),
        rows_(bucketRows(sequences[0].size())),
        channels_(task.queries.channels()),
        depth_(channels_ / task.heads) {
    for (const Span sequence : sequences) lengths_.push_back(sequence.size());
  }

  AttentionShape shape() const { return {rows_, count_, task_.heads, depth_}; }

  void attendByLibrary(const Tensor& y) {
    const auto [queries, keys, values, mixed, lengths] =
        lane_.scratch(stackBytes(), stackBytes(), stackBytes(), stackBytes(), count_ * sizeof(int));
    stackQueries(queries, {});
    stackKeysAndValues(keys, values);
    lane_.upload(lengths, std::as_bytes(std::span(lengths_)));
    lane_.add(Attention{shape(), queries, keys, values, mixed, lengths});
    unstack(mixed, true, y);
  }

  void attendByProducts(const Tensor& y) {
    const bool half = task_.half;
    const int heads = task_.heads, pairs = count_ * heads, scoreRows = pairs * rows_;
    const int distances = task_.relative ? 2 * rows_ : task_.nearby ? roundUp(task_.nearby->keys.rows(), kSide) : 0;
    const size_t distanceBytes = bytesOf(scoreRows, distances, false);
    const auto [queries, keys, values, mixed, scores, weights, positions, byDistance, weightsByDistance] =
        lane_.scratch(stackBytes(), stackBytes(), stackBytes(), bytesOf(rows_ * count_, channels_, false),
                      bytesOf(scoreRows, rows_, false), bytesOf(scoreRows, rows_, half),
                      bytesOf(channels_, distances, half), distanceBytes, task_.nearby ? distanceBytes : 0);
    const auto byHead = [&](void* stack) { return Operand{stack, count_ * channels_, depth_}; };
    const auto square = [&](void* data) { return Operand{data, rows_, int64_t{rows_} * rows_}; };

    int centre = 0;
    if (task_.relative) centre = scoreRelative(queries, positions, {byDistance, heads * distances, distances});
    stackQueries(queries, task_.relative ? task_.relative->contentBias : Tensor());
    stackKeysAndValues(keys, values);
    const auto layOutNearby = [&, positions = positions](const Tensor& table) {
      transform(lane_, {{matrixOf(lane_, table), dense(positions, distances, depth_, false)}});
      return Operand{positions, depth_};
    };
    if (task_.nearby) {
      centre = task_.nearby->reach();
      const Operand nearKeys = layOutNearby(task_.nearby->keys);
      lane_.add(Product{{queries, depth_}, nearKeys, {byDistance, distances}, scoreRows, depth_, distances});
    }
    lane_.add(Product{byHead(queries), byHead(keys), square(scores), rows_, depth_, rows_, pairs, half});

    const int lanes = std::min(lanesFor(rows_), kWarp);
    lane_.launch(Softmax{reinterpret_cast<const float*>(scores), dense(weights, scoreRows, rows_, half),
                         lane_.table(lengths_), count_, heads, rows_, lanes, reinterpret_cast<const float*>(byDistance),
                         distances, centre, task_.nearby ? reinterpret_cast<float*>(weightsByDistance) : nullptr},
                 divideUp(scoreRows, kThreads / lanes));

    lane_.add(Product{square(weights), byHead(values), byHead(mixed), rows_, rows_, depth_, pairs, half, true});
    if (task_.nearby) {
      lane_.add(Product{.x = {weightsByDistance, distances},
                        .weights = layOutNearby(task_.nearby->values),
                        .y = {mixed, depth_},
                        .rows = scoreRows,
                        .inputs = distances,
                        .outputs = depth_,
                        .byInput = true,
                        .accumulates = true});
    }
    unstack(mixed, false, y);
  }

 private:
  size_t stackBytes() const { return bytesOf(rows_ * count_, channels_, task_.half); }

  Matrix sequenceIn(void* stack, bool half, int index) const {
    return sliceChannels(dense(stack, rows_, count_ * channels_, half), Span{0, channels_}.shifted(index * channels_));
  }

  void addPieces(std::vector<Piece>& pieces, const Tensor& x, void* stack) const {
    for (int index = 0; index < count_; ++index) {
      pieces.push_back({sliceRows(matrixOf(lane_, x), sequences_[index]), sequenceIn(stack, task_.half, index)});
    }
  }

  void stackQueries(void* stack, const Tensor& bias) {
    std::vector<Piece> pieces;
    addPieces(pieces, task_.queries, stack);
    transform(lane_, std::move(pieces),
              {.bias = rowOf(lane_, bias), .gain = 1 / std::sqrt(static_cast<float>(depth_))});
  }

  void stackKeysAndValues(void* keys, void* values) {
    std::vector<Piece> pieces;
    addPieces(pieces, task_.keys, keys);
    addPieces(pieces, task_.values, values);
    transform(lane_, std::move(pieces));
  }

  // Scores each query against the distances that the longest sequence has. Gives the place of distance zero.
  int scoreRelative(void* queries, void* positions, const Operand& scores) {
    const RelativePositions& relative = *task_.relative;
    const int farthest = lengths_[0] - 1, distances = 2 * rows_;
    const Tensor used = relative.keys.sliceChannels(Span{0, 1}.widened(farthest).shifted(relative.reach()));
    transform(lane_, {{matrixOf(lane_, used), dense(positions, channels_, distances, task_.half)}});
    stackQueries(queries, relative.positionBias);
    lane_.add(Product{{queries, channels_, depth_},
                      {positions, distances, depth_ * distances},
                      scores,
                      rows_ * count_,
                      depth_,
                      distances,
                      task_.heads,
                      task_.half,
                      true});
    return farthest;
  }

  void unstack(void* stack, bool half, const Tensor& y) {
    std::vector<Piece> pieces;
    for (int index = 0; index < count_; ++index) {
      pieces.push_back({sequenceIn(stack, half, index), sliceRows(matrixOf(lane_, y), sequences_[index])});
    }
    transform(lane_, std::move(pieces));
  }

  Lane& lane_;
  const AttentionTask& task_;
  const std::span<const Span> sequences_;
  const int count_, rows_, channels_, depth_;
  std::vector<int> lengths_;
};

}  // namespace

void attend(Lane& lane, const AttentionTask& task, const Tensor& y) {
  std::vector<Span> sequences;
  for (int index = 0; index < y.sequenceCount(); ++index) {
    if (y.sequence(index).size() > 0) sequences.push_back(y.sequence(index));
  }
  std::ranges::stable_sort(sequences, std::greater(), &Span::size);

  for (std::span<const Span> left = sequences; !left.empty();) {
    const int rows = bucketRows(left[0].size());
    const auto isAlike = [&](Span other) { return rows <= 2 * bucketRows(other.size()); };
    const size_t alike = std::ranges::partition_point(left, isAlike) - left.begin();

    size_t count = std::bit_floor(std::min(alike, kMostForLibrary));  // So that there are few shapes to plan.
    Group forLibrary(lane, task, left.first(count));
    const bool isPlain = task.half && !task.relative && !task.nearby;
    if (isPlain && rows >= kShortestForLibrary && lane.stream().offers(forLibrary.shape())) {
      forLibrary.attendByLibrary(y);
    } else {
      count = std::clamp<size_t>(kMostScores / task.heads / rows / rows, 1, alike);
      Group(lane, task, left.first(count)).attendByProducts(y);
    }
    left = left.subspan(count);
  }
}

}  // namespace syrinx::cuda
