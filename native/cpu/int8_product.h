#pragma once

#include <algorithm>
#include <cstdint>

#include "core/tensor.h"
#include "cpu/product.h"

namespace syrinx::cpu {

// Moves over the upcoming weights at the pace that ends with the tile.
struct Lookahead {
  const char* next;
  size_t step;
};

struct Operands {
  const uint8_t* input;
  const int8_t* weights;
  int32_t* sums;
};

// What our own int8 kernels share. A short request uses each weight on only a few dozen rows, so the weights come from
// memory as they are needed. oneDNN waits for them; these fetch the next panel while they multiply the current one.
// A kernel keeps the sums of up to kRows × kColumns in registers, and fetches once for every 256 weights.
template <int kRows, int kColumns>
class Int8Product : public Product {
 public:
  static constexpr int kGroup = 4;  // Inputs that share a lane.
  using Kernel = void (*)(const ProductShape&, Operands, Lookahead&);

  using Product::Product;

  int paddedRows(int rows) const override { return rows; }
  size_t weightBytes() const override { return depth_ * shape_.outputs; }

  // In the order that a kernel reads them.
  void pack(const void* weights, void* packed) const override {
    const auto* const from = static_cast<const int8_t*>(weights);
    auto* to = static_cast<int8_t*>(packed);
    for (int first = 0; first < shape_.outputs; first += kColumns) {
      for (int tap = 0; tap < shape_.taps; ++tap) {
        for (int group = 0; group < shape_.inputs; group += kGroup) {
          for (int output = first; output < first + kColumns; ++output) {
            for (int input = group; input < group + kGroup; ++input)
              *to++ = from[output * depth_ + input * shape_.taps + tap];
          }
        }
      }
    }
  }

 protected:
  // `byRows` begins with the kernel for one row.
  void runWith(std::span<const Kernel, kRows> byRows, const Tile& tile) const {
    const int passes = divideUp(tile.rows, kRows);
    const size_t fetches = passes * depth_ * shape_.outputs / 256;
    Lookahead ahead{static_cast<const char*>(tile.upcoming.empty() ? tile.weights : tile.upcoming.data()),
                    std::min<size_t>(64, (tile.upcoming.size() + fetches - 1) / fetches)};
    for (int first = 0; first < shape_.outputs; first += kColumns) {
      // Passes of nearly equal size, since one of a row or two would leave the processor waiting.
      for (int pass = 0, row = 0; pass < passes; ++pass) {
        const int count = (tile.rows - row) / (passes - pass);
        const Operands operands{static_cast<const uint8_t*>(tile.input) + row * shape_.stride * shape_.inputs,
                                static_cast<const int8_t*>(tile.weights) + first * depth_,
                                static_cast<int32_t*>(tile.sums) + row * shape_.outputs + first};
        for (const Block& destination : tile.destinations) fetch(destination, {row, row + count}, first);
        byRows[count - 1](shape_, operands, ahead);
        row += count;
      }
    }
  }

 private:
  static void fetch(const Block& block, Span rows, int first) {
    for (int row = rows.begin; row < rows.end; ++row) {
      for (int at = first; at < first + kColumns; at += 16) __builtin_prefetch(block.row(row) + at, 0, 2);
    }
  }
};

}  // namespace syrinx::cpu
