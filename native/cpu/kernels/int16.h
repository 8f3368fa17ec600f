#pragma once

#include <cstdint>

#include "cpu/block.h"

// Convolution in 16-bit integers, which x86 multiplies twice as fast as fp32. oneDNN has none.
namespace syrinx::cpu {

// Inputs are staged in planes of this many channels, so that the distance between two rows is a constant.
constexpr int kPlaneChannels = 32;
// A product reads whole passes of rows, so a plane must have room for a multiple of this.
constexpr int kInt16Pass = 12;

struct Planes {
  int16_t* data;
  int count;
  int rows;

  int16_t* row(int plane, int index) const { return data + (plane * rows + index) * kPlaneChannels; }
};

// y = gain · (inputStep · weightSteps ⊙ sums + bias + residual), for one panel of outputs.
struct Int16Product {
  Planes input;
  float inputStep;
  int taps;
  int dilation;
  const int16_t* weights;  // planes × taps × pairs of inputs × outputs × 2
  const float* weightSteps;
  const float* bias;
  const Block* residual;
  float gain;
};

// All null where the processor would gain nothing.
struct Int16Kernels {
  int int16PanelWidth;
  // Stages max(x, slope · x) from `firstRow` on, scaled to within ±limit. Returns the size of one step.
  float (*toInt16)(Block x, float slope, int limit, Planes into, int firstRow);
  void (*multiplyInt16)(const Int16Product& product, Block y);
};

Int16Kernels int16Kernels();

}  // namespace syrinx::cpu
