#include "models/whisper/alignment.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

namespace syrinx::whisper {
namespace {

using Matrix = std::vector<std::vector<float>>;

// Each head's attention is spread over the audio alone, and then measured against what other tokens pay each frame.
void standardize(Matrix& gazes, int frames) {
  const size_t columns = gazes[0].size();
  const float share = 1.f / gazes.size();
  std::vector<float> mean(columns), spread(columns);
  for (std::vector<float>& gaze : gazes) {
    for (size_t first = 0; first < columns; first += frames) {
      const float scale = 1 / std::reduce(&gaze[first], &gaze[first] + frames, 1e-20f);
      for (size_t at = first; at < first + frames; ++at) mean[at] += (gaze[at] *= scale) * share;
    }
  }
  for (const std::vector<float>& gaze : gazes) {
    for (size_t at = 0; at < columns; ++at) spread[at] += (gaze[at] - mean[at]) * (gaze[at] - mean[at]) * share;
  }
  for (float& value : spread) value = 1 / std::sqrt(value + 1e-20f);
  for (std::vector<float>& gaze : gazes) {
    for (size_t at = 0; at < columns; ++at) gaze[at] = (gaze[at] - mean[at]) * spread[at];
  }
}

// Adds the running median of seven. Shifted copies are bubble-sorted against each other, which vectorises.
void addMedians(std::span<const float> row, std::vector<float>& sums) {
  constexpr int kWidth = 7, kReach = kWidth / 2;
  const int frames = static_cast<int>(row.size());
  std::vector<float> padded(frames + 2 * kReach, row.back());
  std::ranges::copy(row, std::fill_n(padded.begin(), kReach, row.front()));
  std::array<std::vector<float>, kWidth> ranks;
  for (int shift = 0; shift < kWidth; ++shift) ranks[shift].assign(&padded[shift], &padded[shift] + frames);
  for (int last = kWidth - 1; last >= kReach; --last) {
    for (int rank = 0; rank < last; ++rank) {
      float *const low = ranks[rank].data(), *const high = ranks[rank + 1].data();
      for (int at = 0; at < frames; ++at) {
        const float one = low[at], other = high[at];
        low[at] = one < other ? one : other, high[at] = one > other ? one : other;
      }
    }
  }
  for (int at = 0; at < frames; ++at) sums[at] += ranks[kReach][at];
}

}  // namespace

std::vector<int> alignTokens(Matrix gazes, int frames) {
  standardize(gazes, frames);
  const int tokens = static_cast<int>(gazes.size());
  // The best score of a path that has covered this many tokens and frames.
  Matrix best(tokens + 1, std::vector<float>(frames + 1, -std::numeric_limits<float>::infinity()));
  best[0][0] = 0;
  for (int token = 0; token < tokens; ++token) {
    std::vector<float> scores(frames);
    for (size_t first = 0; first < gazes[token].size(); first += frames) {
      addMedians(std::span(gazes[token]).subspan(first, frames), scores);
    }
    for (int frame = 0; frame < frames; ++frame) {
      best[token + 1][frame + 1] =
          scores[frame] + std::max({best[token][frame], best[token][frame + 1], best[token + 1][frame]});
    }
  }

  std::vector<int> starts(tokens);
  for (int token = tokens - 1, frame = frames - 1; token > 0 && frame > 0;) {
    starts[token] = frame;
    const float both = best[token][frame], earlierToken = best[token][frame + 1], earlierFrame = best[token + 1][frame];
    if (earlierFrame > std::max(both, earlierToken)) {
      starts[token] = --frame;
    } else {
      --token, frame -= both >= earlierToken;
    }
  }
  return starts;
}

}  // namespace syrinx::whisper
