#include "cuda/recall.h"

#include "core/require.h"

namespace syrinx::cuda {
namespace {

// The keys, and then the values.
struct GpuRows final : AttentionMemory {
  GpuRows(Lane& lane, const MemoryShape& shape, bool half)
      : AttentionMemory(shape),
        half(half),
        block(lane.memory().allocate(bytesOf(2 * shape.capacity, shape.channels, half))) {}

  RecallRows::View view(Lane& lane, Span rows) const {
    lane.memory().hold(block);
    const Matrix both = dense(block.get(), 2 * shape.capacity, shape.channels, half);
    return {sliceRows(both, rows), sliceRows(both, rows.shifted(shape.capacity))};
  }

  const bool half;
  const Block block;
};

}  // namespace

Memory reserve(Lane& lane, const MemoryShape& shape, bool half) {
  require(shape.capacity <= RecallRows::kMostRows && shape.channels / shape.heads <= RecallRows::kMostDepth,
          "on a GPU a memory has up to 4,096 rows, and a head up to 256 channels");
  return std::make_shared<GpuRows>(lane, shape, half);
}

void remember(Lane& lane, std::span<AttentionMemory* const> memories, const Tensor& keys, const Tensor& values) {
  std::vector<Piece> pieces;
  for (int index = 0; const AttentionMemory* memory : memories) {
    const Span rows = keys.sequence(index++);
    const auto free = dynamic_cast<const GpuRows&>(*memory).view(lane, Span{0, rows.size()}.shifted(memory->length));
    pieces.push_back({sliceRows(matrixOf(lane, keys), rows), free.keys});
    pieces.push_back({sliceRows(matrixOf(lane, values), rows), free.values});
  }
  transform(lane, std::move(pieces));
  for (int index = 0; AttentionMemory * memory : memories) memory->length += keys.sequence(index++).size();
}

void recall(Lane& lane, const Tensor& queries, std::span<const AttentionMemory* const> memories, const Recall& how,
            const Recalled& y) {
  require(how.watchedHeads.size() <= RecallRows::kMostWatched, "on a GPU up to 32 heads can be watched");
  std::vector<RecallRows::View> views;
  for (int index = 0; const AttentionMemory* memory : memories) {
    for (int later = queries.sequence(index++).size() - 1; later >= 0; --later) {
      views.push_back(dynamic_cast<const GpuRows&>(*memory).view(lane, {0, memory->length - (how.causal ? later : 0)}));
    }
  }
  const MemoryShape& shape = memories[0]->shape;
  RecallRows task{.queries = matrixOf(lane, queries),
                  .mixed = matrixOf(lane, y.mixed),
                  .weights = matrixOf(lane, y.weights),
                  .views = lane.table(views),
                  .heads = shape.heads,
                  .capacity = shape.capacity,
                  .watchedCount = static_cast<int>(how.watchedHeads.size()),
                  .watched = {}};
  std::ranges::copy(how.watchedHeads, task.watched);
  lane.launch(task, queries.rows() * shape.heads);
}

}  // namespace syrinx::cuda
