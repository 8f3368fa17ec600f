#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "core/tensor.h"
#include "cpu/processor.h"
#include "cpu/product.h"

#if defined(__x86_64__)
#include <immintrin.h>

// A short request uses each weight on only a few dozen rows, so the weights come from memory as they are needed. oneDNN
// waits for them; this kernel fetches the next panel while it multiplies the current one. With cold weights and 36 to
// 96 rows it is 1.1 to 1.35 times as fast, and it takes any number of rows. Highway 1.0 has no int8 dot product.
namespace syrinx::cpu {
namespace {

constexpr int kVectors = 4;
constexpr int kColumns = 16 * kVectors;
constexpr int kGroup = 4;  // Inputs in one dot product.
constexpr int kRows = 6;   // 24 sums, 4 weights and an input fill the registers.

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

template <int kCount>
__attribute__((target("avx512f,avx512vnni"))) void multiplyRows(const ProductShape& shape, Operands operands,
                                                                Lookahead& ahead) {
  __m512i sums[kCount][kVectors] = {};
  const size_t rowStep = shape.stride * shape.inputs, step = ahead.step;
  const char* next = ahead.next;
  const int8_t* weights = operands.weights;
  for (int tap = 0; tap < shape.taps; ++tap) {
    const uint8_t* input = operands.input + tap * shape.dilation * shape.inputs;
    for (const uint8_t* end = input + shape.inputs; input < end; input += kGroup, weights += kGroup * kColumns) {
      _mm_prefetch(next, _MM_HINT_T1);
      next += step;
      __m512i columns[kVectors];
      for (int at = 0; at < kVectors; ++at) columns[at] = _mm512_loadu_si512(weights + 64 * at);
#pragma GCC unroll 6
      for (int row = 0; row < kCount; ++row) {
        int32_t group;
        std::memcpy(&group, input + row * rowStep, sizeof group);
        const __m512i repeated = _mm512_set1_epi32(group);
        // With the intrinsic, GCC 12 copies each sum before it adds to it.
        for (int at = 0; at < kVectors; ++at) {
          asm("vpdpbusd %2, %1, %0" : "+v"(sums[row][at]) : "v"(repeated), "v"(columns[at]));
        }
      }
    }
  }
  ahead.next = next;
#pragma GCC unroll 6
  for (int row = 0; row < kCount; ++row) {
    for (int at = 0; at < kVectors; ++at)
      _mm512_storeu_si512(operands.sums + row * shape.outputs + 16 * at, sums[row][at]);
  }
}

void fetch(const Block& block, Span rows, int first) {
  for (int row = rows.begin; row < rows.end; ++row) {
    for (int at = 0; at < kVectors; ++at) _mm_prefetch(block.row(row) + first + 16 * at, _MM_HINT_T1);
  }
}

constexpr std::array kByRows = {multiplyRows<1>, multiplyRows<2>, multiplyRows<3>,
                                multiplyRows<4>, multiplyRows<5>, multiplyRows<kRows>};

class VnniProduct final : public Product {
 public:
  explicit VnniProduct(const ProductShape& shape) : shape_(shape), depth_(shape.taps * shape.inputs) {}

  int paddedRows(int rows) const override { return rows; }
  size_t weightBytes() const override { return depth_ * shape_.outputs; }

  // In the order that multiplyRows reads them.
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

  void run(const Tile& tile) const override {
    const int passes = divideUp(tile.rows, kRows);
    const size_t iterations = passes * weightBytes() / (kGroup * kColumns);
    const bool fetches = !tile.upcoming.empty();
    Lookahead ahead{static_cast<const char*>(fetches ? tile.upcoming.data() : tile.weights),
                    std::min<size_t>(64, (tile.upcoming.size() + iterations - 1) / iterations)};
    for (int first = 0; first < shape_.outputs; first += kColumns) {
      // Passes of nearly equal size, since one of a row or two would leave the processor waiting.
      for (int pass = 0, row = 0; pass < passes; ++pass) {
        const int count = (tile.rows - row) / (passes - pass);
        const Operands operands{static_cast<const uint8_t*>(tile.input) + row * shape_.stride * shape_.inputs,
                                static_cast<const int8_t*>(tile.weights) + first * depth_,
                                static_cast<int32_t*>(tile.sums) + row * shape_.outputs + first};
        for (const Block& destination : tile.destinations) fetch(destination, {row, row + count}, first);
        kByRows[count - 1](shape_, operands, ahead);
        row += count;
      }
    }
  }

 private:
  const ProductShape shape_;
  const size_t depth_;
};

}  // namespace

std::unique_ptr<Product> makeVnniProduct(const ProductShape& shape) {
  if (!Processor::get().prefersVnni || shape.arithmetic != Arithmetic::kInt8 || shape.outputs % kColumns)
    return nullptr;
  return std::make_unique<VnniProduct>(shape);
}

}  // namespace syrinx::cpu

#else

std::unique_ptr<syrinx::cpu::Product> syrinx::cpu::makeVnniProduct(const ProductShape&) { return nullptr; }

#endif
