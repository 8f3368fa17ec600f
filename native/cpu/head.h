#pragma once

#include "cpu/kernels/kernels.h"

// One head of attention, on one thread. In bf16, each float of a product's operands holds two neighbours along the
// axis that is summed over.
namespace syrinx::cpu {

// Keys and values, laid out as the right operands of products, in memory that someone else owns.
class HeadMemory {
 public:
  // Keys lie in panels this wide, so that a product reads them in the order of their memory.
  static constexpr int kPanel = 64;

  HeadMemory(float* data, int capacity, int depth, bool half)
      : data_(data), capacity_(roundUp(capacity, kPanel)), depth_(depth), half_(half) {}

  size_t floats() const { return static_cast<size_t>(2 * capacity_) * depth_ / perFloat(); }
  HeadMemory at(float* data) const { return {data, capacity_, depth_, half_}; }
  int depth() const { return depth_; }
  bool half() const { return half_; }
  int perFloat() const { return half_ ? 2 : 1; }

  // Replaces all rows from `first` on.
  void write(int first, Block keys, Block values) const;
  // Of the first `length` rows, those from `first`, which begins a panel.
  Block keyPanel(int first, int length) const;
  Block values(int length) const { return {data_ + floats() / 2, divideUp(length, perFloat()), depth_}; }

 private:
  float* data_;
  int capacity_, depth_;
  bool half_;
};

// Meets a memory with a few queries at a time, so that their scores never leave the cache.
class HeadReader {
 public:
  static constexpr int kQueries = ProductKernels::kRows;

  static size_t scratchFloats(int length, int depth);
  HeadReader(const HeadMemory& memory, int length, float* scratch);

  void multiply(Block left, Block right, Block into) const;
  void score(Block queries) const;
  // Turns a query's scores into weights over the first `visible` rows. `offsets`, if any, add to the scores.
  std::span<const float> weigh(int query, int visible, const float* offsets) const;
  void mix(Block into) const;

 private:
  Block narrow(Block x) const;

  const Kernels& kernels_ = Kernels::get();
  const HeadMemory memory_;
  const int length_;
  const Block scores_;
  float* const narrowed_;
};

}  // namespace syrinx::cpu
