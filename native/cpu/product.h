#pragma once

#include <compare>
#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "core/filter.h"
#include "cpu/block.h"

namespace syrinx::cpu {

struct ProductShape {
  Arithmetic arithmetic;
  int inputs;
  int outputs;
  int taps;
  int dilation;
  int stride;

  auto operator<=>(const ProductShape&) const = default;
};

// One tile of a convolution, on one thread. Inputs are fp32, bf16 or u8; weights fp32, bf16 or s8; sums fp32 or s32.
// Rows are dense and there is no padding: the caller stages the input and finishes the sums.
class Product {
 public:
  static constexpr int kMostRows = 96;

  struct Tile {
    int rows;  // From paddedRows.
    const void* input;
    const void* weights;
    void* sums;
    // What this thread will want soon, and may fetch meanwhile: more weights, and the rows that the sums go on to.
    std::span<const std::byte> upcoming;
    std::span<const Block> destinations;
  };

  virtual ~Product() = default;

  // The rows that a tile of this many must be rounded up to.
  virtual int paddedRows(int rows) const = 0;
  virtual size_t weightBytes() const = 0;
  // `weights` is outputs × inputs × taps: s8 for int8, else fp32.
  virtual void pack(const void* weights, void* packed) const = 0;
  virtual void run(const Tile& tile) const = 0;
};

// Any shape, on any processor.
std::unique_ptr<Product> makeDnnlProduct(const ProductShape& shape);
// Packed weights suit only the version that made them.
std::string dnnlVersion();

// Int8 on AVX-512 VNNI. Null for a shape or a processor that it does not serve.
std::unique_ptr<Product> makeVnniProduct(const ProductShape& shape);

}  // namespace syrinx::cpu
