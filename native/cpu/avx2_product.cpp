#include <array>
#include <cmath>
#include <cstring>
#include <vector>

#include "cpu/int8_product.h"
#include "cpu/processor.h"

#if defined(__x86_64__)
#include <immintrin.h>

// AVX2 multiplies bytes into 16-bit sums of two, and takes a second multiplication to widen those. This kernel adds a
// run of up to four such sums before it widens them, which makes it 1.35 times as fast as oneDNN. No input can
// overflow them, since the weights that meet in one are scaled to add up to at most 128 on either side of zero.
namespace syrinx::cpu {
namespace {

constexpr int kVectors = 2;
constexpr int kRows = 3;  // 6 narrow sums, 6 wide ones, 2 weights, an input and a product fill the registers.
using Base = Int8Product<kRows, 8 * kVectors>;
constexpr int kGroup = Base::kGroup;
constexpr int kLongestRun = 4;
constexpr int kMostWeight = 128;  // 255 times this fits in 16 bits.
// A longer run must not make the steps coarser than this, against those of 7-bit weights.
constexpr float kMostCoarsening = 1.25f;

// In assembly, because GCC 12 reorders the additions and then spills the sums.
template <int kRun, int kCount>
__attribute__((target("avx2"))) void multiplyRows(const ProductShape& shape, Operands operands, Lookahead& ahead) {
  __m256i sums[kCount][kVectors] = {}, narrow[kCount][kVectors];
  const __m256i ones = _mm256_set1_epi16(1);
  const size_t rowStep = shape.stride * shape.inputs, step = ahead.step;
  const char* next = ahead.next;
  const auto* weights = reinterpret_cast<const __m256i*>(operands.weights);
  for (int tap = 0; tap < shape.taps; ++tap) {
    const uint8_t* input = operands.input + tap * shape.dilation * shape.inputs;
    for (const uint8_t* end = input + shape.inputs; input < end; next += step) {
      _mm_prefetch(next, _MM_HINT_T1);
#pragma GCC unroll 4
      for (int group = 0; group < kLongestRun; ++group, input += kGroup, weights += kVectors) {
        const __m256i columns[kVectors] = {_mm256_loadu_si256(weights), _mm256_loadu_si256(weights + 1)};
#pragma GCC unroll 3
        for (int row = 0; row < kCount; ++row) {
          int32_t bytes;
          std::memcpy(&bytes, input + row * rowStep, sizeof bytes);
          const __m256i repeated = _mm256_set1_epi32(bytes);
#pragma GCC unroll 2
          for (int at = 0; at < kVectors; ++at) {
            __m256i &run = narrow[row][at], products;
            if (group % kRun == 0) {
              asm volatile("vpmaddubsw %2, %1, %0" : "=x"(run) : "x"(repeated), "x"(columns[at]));
            } else {
              asm volatile("vpmaddubsw %3, %2, %1\n\tvpaddw %1, %0, %0"
                           : "+x"(run), "=x"(products)
                           : "x"(repeated), "x"(columns[at]));
            }
            if (group % kRun < kRun - 1) continue;
            asm volatile("vpmaddwd %2, %1, %1\n\tvpaddd %1, %0, %0" : "+x"(sums[row][at]), "+&x"(run) : "xm"(ones));
          }
        }
      }
    }
  }
  ahead.next = next;
#pragma GCC unroll 3
  for (int row = 0; row < kCount; ++row) {
    auto* const out = reinterpret_cast<__m256i*>(operands.sums + row * shape.outputs);
    for (int at = 0; at < kVectors; ++at) _mm256_storeu_si256(out + at, sums[row][at]);
  }
}

template <int kRun>
constexpr std::array kByRows = {multiplyRows<kRun, 1>, multiplyRows<kRun, 2>, multiplyRows<kRun, kRows>};

// A panel ends with the length of its runs.
class Avx2Product final : public Base {
 public:
  using Base::Base;

  size_t weightBytes() const override { return Base::weightBytes() + 64; }

  std::vector<float> stepsFor(std::span<const float> weights) const override {
    const float coarsest = kMostCoarsening * norm(Base::stepsFor(weights));
    std::vector<float> steps(shape_.outputs);
    for (int run = kLongestRun;; run /= 2) {
      // Rounding adds up to half a step to each of the 2 · run weights.
      for (int output = 0; output < shape_.outputs; ++output)
        steps[output] = std::max(largestSum(&weights[output * depth_], run), 1e-30f) / (kMostWeight - run);
      if (run == 1 || norm(steps) <= coarsest) return steps;
    }
  }

  void pack(const void* weights, void* packed) const override {
    Base::pack(weights, packed);
    int run = kLongestRun;
    for (int output = 0; output < shape_.outputs; ++output) {
      while (run > 1 && largestSum(static_cast<const int8_t*>(weights) + output * depth_, run) > kMostWeight) run /= 2;
    }
    static_cast<int8_t*>(packed)[Base::weightBytes()] = static_cast<int8_t>(run);
  }

  void run(const Tile& tile) const override {
    const int run = static_cast<const int8_t*>(tile.weights)[Base::weightBytes()];
    runWith(run == 4 ? kByRows<4> : run == 2 ? kByRows<2> : kByRows<1>, tile);
  }

 private:
  static float norm(const std::vector<float>& steps) {
    double squares = 0;
    for (const double step : steps) squares += step * step;
    return static_cast<float>(std::sqrt(squares));
  }

  // How far from zero the weights of one output can take a 16-bit sum, for inputs from 0 to 1.
  template <typename Weight>
  float largestSum(const Weight* weights, int run) const {
    float largest = 0;
    for (int tap = 0; tap < shape_.taps; ++tap) {
      for (int first = 0; first < shape_.inputs; first += run * kGroup) {
        float sums[2] = {}, sizes[2] = {};  // Either half of a lane has its own.
        for (int at = 0; at < run * kGroup; ++at) {
          const float weight = weights[(first + at) * shape_.taps + tap];
          sums[at / 2 % 2] += weight, sizes[at / 2 % 2] += std::abs(weight);
        }
        for (const int half : {0, 1}) largest = std::max(largest, (sizes[half] + std::abs(sums[half])) / 2);
      }
    }
    return largest;
  }
};

}  // namespace

std::unique_ptr<Product> makeAvx2Product(const ProductShape& shape) {
  if (Processor::get().ownInt8 != OwnInt8::kAvx2 || shape.arithmetic != Arithmetic::kInt8) return nullptr;
  return std::make_unique<Avx2Product>(shape);
}

}  // namespace syrinx::cpu

#else

std::unique_ptr<syrinx::cpu::Product> syrinx::cpu::makeAvx2Product(const ProductShape&) { return nullptr; }

#endif
