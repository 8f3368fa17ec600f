#pragma once

#include <algorithm>

#include "core/tensor.h"
#include "core/thread_pool.h"

namespace syrinx::cpu {

// Shares out rows in pieces large enough to be worth handing to another core.
template <typename Body>
void forEachRows(ThreadPool& pool, int rows, int channels, const Body& body) {
  constexpr int kValuesPerPiece = 16 << 10;
  const int size = std::max(1, kValuesPerPiece / std::max(1, channels));
  pool.parallelFor(divideUp(rows, size), [&](int index) {
    body(Span{0, size}.shifted(index * size).within({0, rows}));
  });
}

}  // namespace syrinx::cpu
