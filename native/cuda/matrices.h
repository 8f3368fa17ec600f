#pragma once

#include "core/ops.h"
#include "cuda/lane.h"

// The ops' arguments as kernels take them. Whatever these are given, the lane holds until its work is done.
namespace syrinx::cuda {

Matrix matrixOf(Lane& lane, const Tensor& x);
// Null for an absent tensor.
const float* rowOf(Lane& lane, const Tensor& x, int row = 0);
Function functionOf(Lane& lane, const Pointwise& function);
Norm normOf(Lane& lane, const LayerNorm* norm);

inline Matrix dense(void* data, int rows, int channels, bool half) { return {data, channels, rows, channels, half}; }
inline size_t bytesOf(size_t rows, size_t channels, bool half) { return rows * channels * elementBytes(half); }
Matrix sliceRows(Matrix x, Span rows);
Matrix sliceChannels(Matrix x, Span channels);

// The threads that share a row of this many channels.
int lanesFor(int channels);
// The lane's next launch must be the one that uses them.
Pieces tabulate(Lane& lane, std::vector<Piece> pieces, int lanes);

template <typename Arguments>
void launchOver(Lane& lane, std::vector<Piece> pieces, int channels, Arguments arguments) {
  if (pieces.empty()) return;
  arguments.pieces = tabulate(lane, std::move(pieces), lanesFor(channels));
  lane.launch(arguments, divideUp(arguments.pieces.rows, kThreads / arguments.pieces.lanes));
}

void transform(Lane& lane, std::vector<Piece> pieces, const Transform& how = {});

}  // namespace syrinx::cuda
