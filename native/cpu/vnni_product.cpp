#include <array>
#include <cstring>

#include "cpu/int8_product.h"
#include "cpu/processor.h"

#if defined(__x86_64__)
#include <immintrin.h>

// With cold weights and 36 to 96 rows, this is 1.1 to 1.35 times as fast as oneDNN. Highway 1.0 has no int8 dot
// product.
namespace syrinx::cpu {
namespace {

constexpr int kVectors = 4;
constexpr int kColumns = 16 * kVectors;
constexpr int kRows = 6;  // 24 sums, 4 weights and an input fill the registers.
using Base = Int8Product<kRows, kColumns>;
constexpr int kGroup = Base::kGroup;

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

constexpr std::array kByRows = {multiplyRows<1>, multiplyRows<2>, multiplyRows<3>,
                                multiplyRows<4>, multiplyRows<5>, multiplyRows<kRows>};

class VnniProduct final : public Base {
 public:
  using Base::Base;

  void run(const Tile& tile) const override { runWith(kByRows, tile); }
};

}  // namespace

std::unique_ptr<Product> makeVnniProduct(const ProductShape& shape) {
  if (Processor::get().ownInt8 != OwnInt8::kVnni || shape.arithmetic != Arithmetic::kInt8 || shape.outputs % kColumns)
    return nullptr;
  return std::make_unique<VnniProduct>(shape);
}

}  // namespace syrinx::cpu

#else

std::unique_ptr<syrinx::cpu::Product> syrinx::cpu::makeVnniProduct(const ProductShape&) { return nullptr; }

#endif
