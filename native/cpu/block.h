#pragma once

#include "core/tensor.h"

namespace syrinx::cpu {

// Rows of floats in memory that someone else owns.
struct Block {
  float* data;
  int rows;
  int channels;
  std::ptrdiff_t stride = channels;

  static Block of(const Tensor& x, Span rows) { return {x.row(rows.begin), rows.size(), x.channels(), x.stride()}; }
  static Block of(const Tensor& x, Span rows, Span channels) {
    return {x.row(rows.begin) + channels.begin, rows.size(), channels.size(), x.stride()};
  }
  float* row(int index) const { return data + index * stride; }
};

}  // namespace syrinx::cpu
