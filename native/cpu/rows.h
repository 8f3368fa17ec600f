#pragma once

#include <algorithm>

#include "core/tensor.h"
#include "core/thread_pool.h"

namespace syrinx::cpu {

// Enough to be worth handing to another core.
inline int rowsPerPiece(int channels) {
  constexpr int kValuesPerPiece = 16 << 10;
  return std::max(1, kValuesPerPiece / std::max(1, channels));
}

// Shares out rows in such pieces.
template <typename Body>
void forEachRows(ThreadPool& pool, int rows, int channels, const Body& body) {
  const int size = rowsPerPiece(channels);
  pool.parallelFor(divideUp(rows, size), [&](int index) {
    body(Span{0, size}.shifted(index * size).within({0, rows}));
  });
}

}  // namespace syrinx::cpu
