#include "cuda/matrices.h"

namespace syrinx::cuda {

Matrix matrixOf(Lane& lane, const Tensor& x) {
  if (!x) return {};
  lane.memory().hold(x.storage());
  return {x.row(0), x.stride(), x.rows(), x.channels()};
}

const float* rowOf(Lane& lane, const Tensor& x, int row) {
  return x ? static_cast<const float*>(matrixOf(lane, x.sliceRow(row)).data) : nullptr;
}

Function functionOf(Lane& lane, const Pointwise& function) {
  const Tensor alpha = function.activation == Activation::kSnake ? function.alpha : Tensor();
  return {function.activation,         function.constant,  rowOf(lane, function.scale),
          rowOf(lane, function.shift), rowOf(lane, alpha), rowOf(lane, alpha, 1)};
}

Norm normOf(Lane& lane, const LayerNorm* norm) {
  return norm ? Norm{rowOf(lane, norm->gain), rowOf(lane, norm->bias), norm->epsilon} : Norm();
}

Matrix sliceRows(Matrix x, Span rows) {
  x.data = static_cast<std::byte*>(x.data) + rows.begin * x.stride * elementBytes(x.half);
  x.rows = rows.size();
  return x;
}

Matrix sliceChannels(Matrix x, Span channels) {
  x.data = static_cast<std::byte*>(x.data) + channels.begin * elementBytes(x.half);
  x.channels = channels.size();
  return x;
}

int lanesFor(int channels) {
  constexpr int kChannelsPerThread = 8;
  return bucket(std::min(divideUp(channels, kChannelsPerThread), kThreads));
}

Pieces tabulate(Lane& lane, std::vector<Piece> pieces, int lanes) {
  int rows = 0;
  for (Piece& piece : pieces) piece.firstRow = std::exchange(rows, rows + piece.to.rows);
  const int count = static_cast<int>(pieces.size());
  return {pieces[0], count > 1 ? lane.table(pieces) : nullptr, count, rows, lanes};
}

void transform(Lane& lane, std::vector<Piece> pieces, const Transform& how) {
  int channels = 0;
  for (const Piece& piece : pieces) channels = std::max(channels, piece.from.channels);
  launchOver(lane, std::move(pieces), channels, how);
}

}  // namespace syrinx::cuda
