#include "cpu/product.h"

#include <algorithm>
#include <cmath>

#include "cpu/processor.h"

namespace syrinx::cpu {

std::vector<float> Product::stepsFor(std::span<const float> weights) const {
  std::vector<float> steps;
  for (int output = 0; output < shape_.outputs; ++output) {
    float largest = 1e-30f;
    for (const float weight : weights.subspan(output * depth_, depth_)) largest = std::max(largest, std::abs(weight));
    steps.push_back(largest / Processor::get().largestInt8Weight);
  }
  return steps;
}

std::shared_ptr<const Product> ProductCache::get(const ProductShape& shape) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const Product> product = products_[shape].lock();
  if (!product) product = makeVnniProduct(shape);
  if (!product) product = makeAvx2Product(shape);
  if (!product) product = makeDnnlProduct(shape);
  products_[shape] = product;
  return product;
}

}  // namespace syrinx::cpu
