#include "cuda/kernels/quads.cuh"

namespace syrinx::cuda {

static __device__ void run(const Softmax& task) {
  const int row = ownBlock() * (kThreads / task.lanes) + ownThread() / task.lanes, lane = ownThread() % task.lanes;
  const int query = row % task.rows, head = row / task.rows % task.heads, sequence = row / task.rows / task.heads;
  const bool isLeftOver = sequence >= task.sequences;
  const int length = isLeftOver || query >= task.lengths[sequence] ? 0 : task.lengths[sequence];
  const int64_t firstDistance = ((int64_t{query} * task.sequences + sequence) * task.heads + head) * task.distances;
  const auto score = [&](int key) {
    const int distance = task.centre + key - query;
    const bool isNear = 0 <= distance && distance < task.distances;
    return task.scores[int64_t{row} * task.rows + key] + (isNear ? task.byDistance[firstDistance + distance] : 0);
  };

  float peak = -INFINITY, sum = 0;
  for (int key = lane; key < length; key += task.lanes) peak = fmaxf(peak, score(key));
  peak = largestOver(task.lanes, peak);
  for (int key = lane; key < length; key += task.lanes) sum += expf(score(key) - peak);
  const float inverseSum = 1 / sumOver(task.lanes, sum);
  if (isLeftOver) return;

  const auto weight = [&](int key) { return 0 <= key && key < length ? expf(score(key) - peak) * inverseSum : 0.f; };
  for (int key = lane * kQuad; key < task.rows; key += task.lanes * kQuad) {
    store(task.weights, row, key, kQuad, makeQuad([&](int n) { return weight(key + n); }));
  }
  for (int distance = lane; task.weightsByDistance && distance < task.distances; distance += task.lanes) {
    task.weightsByDistance[firstDistance + distance] = weight(query + distance - task.centre);
  }
}

static __device__ void run(const RecallRows& task) {
  const int query = ownBlock() / task.heads, head = ownBlock() % task.heads, thread = ownThread();
  const int depth = task.queries.channels / task.heads, first = head * depth, quads = depth / kQuad;
  const RecallRows::View view = task.views[query];
  const int length = view.keys.rows;
  __shared__ Quad asked[RecallRows::kMostDepth / kQuad];
  __shared__ float weights[RecallRows::kMostRows];
  __shared__ Quad sums[kThreads];

  if (thread < quads) asked[thread] = load(task.queries, query, first + thread * kQuad, kQuad);
  __syncthreads();
  const float scale = rsqrtf(static_cast<float>(depth));
  float peak = -INFINITY, sum = 0;
  for (int key = thread; key < length; key += kThreads) {
    float score = 0;
    for (int at = 0; at < quads; ++at) score += sumOf(asked[at] * load(view.keys, key, first + at * kQuad, kQuad));
    peak = fmaxf(peak, weights[key] = score * scale);
  }
  peak = largestOver(kThreads, peak);
  for (int key = thread; key < length; key += kThreads) sum += weights[key] = expf(weights[key] - peak);
  const float inverseSum = 1 / sumOver(kThreads, sum);
  __syncthreads();

  for (int place = 0; place < task.watchedCount; ++place) {
    if (task.watched[place] != head) continue;
    float* const watched = rowOf(task.weights, query) + place * task.capacity;
    for (int key = thread; key < task.capacity; key += kThreads) {
      watched[key] = key < length ? weights[key] * inverseSum : 0;
    }
  }

  // Each team of threads spans the head's channels, and takes its share of the rows.
  const int teams = kThreads / quads, team = thread / quads, channel = first + thread % quads * kQuad;
  Quad mixed = fourOf(0);
  for (int key = team; team < teams && key < length; key += teams) {
    mixed = mixed + fourOf(weights[key]) * load(view.values, key, channel, kQuad);
  }
  sums[thread] = mixed;
  __syncthreads();
  if (team > 0) return;
  for (int other = 1; other < teams; ++other) mixed = mixed + sums[other * quads + thread];
  store(task.mixed, query, channel, kQuad, mixed * fourOf(inverseSum));
}

template const void* kernelOf<Softmax>();
template const void* kernelOf<RecallRows>();

}  // namespace syrinx::cuda
