#pragma once

#include <compare>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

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

  explicit Product(const ProductShape& shape) : shape_(shape), depth_(shape.taps * shape.inputs) {}
  virtual ~Product() = default;

  // The rows that a tile of this many must be rounded up to.
  virtual int paddedRows(int rows) const = 0;
  virtual size_t weightBytes() const = 0;
  // For each output, the step in which its int8 weights are to be counted. `weights` is outputs × inputs × taps.
  virtual std::vector<float> stepsFor(std::span<const float> weights) const;
  // Takes them in the same order: s8 for int8, else fp32.
  virtual void pack(const void* weights, void* packed) const = 0;
  virtual void run(const Tile& tile) const = 0;

 protected:
  const ProductShape shape_;
  const size_t depth_;  // The weights of one output.
};

// Filters of one shape share their generated code.
class ProductCache {
 public:
  std::shared_ptr<const Product> get(const ProductShape& shape);

 private:
  std::mutex mutex_;
  std::map<ProductShape, std::weak_ptr<const Product>> products_;
};

// Any shape, on any processor.
std::unique_ptr<Product> makeDnnlProduct(const ProductShape& shape);
// Packed weights suit only the version that made them.
std::string dnnlVersion();

// Our own, for int8. Each is null for a shape or a processor that it does not serve.
std::unique_ptr<Product> makeVnniProduct(const ProductShape& shape);
std::unique_ptr<Product> makeAvx2Product(const ProductShape& shape);

}  // namespace syrinx::cpu
