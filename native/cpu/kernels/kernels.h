#pragma once

#include <cstddef>
#include <cstdint>

#include "core/ops.h"
#include "cpu/block.h"
#include "cpu/kernels/int16.h"

// Vector code for one thread, on Highway. It is compiled for each instruction set, and picked once at run time.
namespace syrinx::cpu {

// A row of bytes stands for low + step · byte.
struct RowScale {
  float low;
  float step;
};

// Turns a product's sums into outputs: gain · (value + bias + residual).
struct Finish {
  const float* bias;
  // For s32 sums, the weights' step in each channel. Null when the sums are fp32.
  const float* weightSteps;
  // With these, each input row had a scale of its own.
  const RowScale* rowScales;
  const float* weightSums;
  const Block* residual;
  float gain;
};

// Outputs may be the inputs themselves.
struct ElementKernels {
  void (*pointwise)(Block x, const Pointwise& function, Block y);
  void (*combine)(Block a, Combination how, Block b, Block y);
  void (*lstmCell)(const float* gates, int units, float* cell, float* hidden);
  void (*gruCell)(const float* fromInput, const float* fromState, int units, const float* state, float* next);
};

struct ReductionKernels {
  void (*layerNorm)(Block x, const LayerNorm& norm, Block y);
  void (*summarize)(Block x, Block statistics);
  // softmax(scale · (scores + offsets)), in place. `offsets` may be null.
  void (*softmax)(float* scores, const float* offsets, int count, float scale);
  Choice (*choose)(const float* logits, int count);
};

// Into and out of the types that products take. `stride` is in elements.
struct ConversionKernels {
  void (*toBf16)(Block x, uint16_t* y, int stride);
  // Each float of y gets a channel of two rows, the first in its low half. A missing last row counts as zeros.
  void (*toBf16RowPairs)(Block x, Block y);
  void (*toBytesByRow)(Block x, uint8_t* y, int stride, RowScale* scales);
  void (*toBytesByChannel)(Block x, const float* inverseSteps, const float* zeros, uint8_t* y, int stride);
  void (*finish)(Block sums, const Finish& how, Block y);
};

// Products too small or too irregular for oneDNN's packed ones.
struct ProductKernels {
  static constexpr int kRows = 6;
  static constexpr int kChannelMultiple = 16;
  // c = a · b, for at most kRows rows, and a multiple of kChannelMultiple channels in b.
  void (*multiply)(Block a, Block b, Block c);
  // The same, where each float of a and b holds two bf16. Only for processors with AVX-512 BF16.
  void (*multiplyPairs)(Block a, Block b, Block c);
  // y = start + Σ factors[i] · b[i]
  void (*mixRows)(const float* factors, Block b, const float* start, float* y);
  // y = start + Σ a[i] ⊙ b[i]
  void (*sumProducts)(const float* const* a, const float* const* b, int terms, int channels, const float* start,
                      float* y);
};

ElementKernels elementKernels();
ReductionKernels reductionKernels();
ConversionKernels conversionKernels();
ProductKernels productKernels();

struct Kernels : ElementKernels, ReductionKernels, ConversionKernels, ProductKernels, Int16Kernels {
  static const Kernels& get();
};

}  // namespace syrinx::cpu
