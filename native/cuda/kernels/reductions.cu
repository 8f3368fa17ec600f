#include "cuda/kernels/quads.cuh"

namespace syrinx::cuda {

// Chan's rule, which keeps a small variance beside a large mean.
static __device__ Moments merge(const Moments& a, const Moments& b) {
  if (b.count == 0) return a;
  const float count = a.count + b.count, gap = b.mean - a.mean, share = b.count / count;
  return {count, a.mean + gap * share, a.squares + b.squares + gap * gap * a.count * share, fminf(a.lowest, b.lowest),
          fmaxf(a.highest, b.highest)};
}

static __device__ void run(const Summarize& task) {
  constexpr int kWarps = kThreads / kWarp;
  const int channels = task.x.channels, part = ownBlock() % task.parts, warp = ownThread() / kWarp;
  const int channel = ownBlock() / task.parts * kWarp + ownThread() % kWarp;

  Moments own{0, 0, 0, INFINITY, -INFINITY};
  for (int row = part * kWarps + warp; row < task.x.rows && channel < channels; row += task.parts * kWarps) {
    if (task.earlier) {
      own = merge(own, task.earlier[row * channels + channel]);
    } else {
      const float value = rowOf(task.x, row)[channel];
      own = merge(own, {1, value, 0, value, value});
    }
  }
  __shared__ Moments all[kThreads];
  all[ownThread()] = own;
  __syncthreads();
  if (warp > 0 || channel >= channels) return;

  for (int other = 1; other < kWarps; ++other) own = merge(own, all[other * kWarp + ownThread()]);
  if (task.parts > 1) {
    task.moments[part * channels + channel] = own;
    return;
  }
  task.statistics[kMean * channels + channel] = own.mean;
  task.statistics[kVariance * channels + channel] = own.squares / own.count;
  task.statistics[kLowest * channels + channel] = own.lowest;
  task.statistics[kHighest * channels + channel] = own.highest;
}

static __device__ void run(const Choose& task) {
  const float* const logits = rowOf(task.logits, ownBlock());
  const int classes = task.logits.channels;
  float best = -INFINITY;
  int index = 0;
  for (int at = ownThread(); at < classes; at += kThreads) {
    if (logits[at] > best) best = logits[at], index = at;
  }
  const float peak = largestOver(kThreads, best);
  const float first = -largestOver(kThreads, best == peak ? -static_cast<float>(index) : -INFINITY);
  float sum = 0;
  for (int at = ownThread(); at < classes; at += kThreads) sum += expf(logits[at] - peak);
  sum = sumOver(kThreads, sum);
  if (ownThread() == 0) task.results[ownBlock()] = {static_cast<int>(first), 1 / sum};
}

template const void* kernelOf<Summarize>();
template const void* kernelOf<Choose>();

}  // namespace syrinx::cuda
