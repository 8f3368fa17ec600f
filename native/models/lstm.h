#pragma once

#include "models/loader.h"

namespace syrinx {

// A bidirectional LSTM, from an ONNX node. It has `units` outputs in each direction.
class Lstm {
 public:
  Lstm(Loader& loader, const std::string& node, int inputs, int units, Arithmetic arithmetic);

  Tensor apply(const Tensor& x) const { return ops_.recur(ops_.convolve(x, gates_), recurrent_); }
  // The same as applying it to the given rows of x, but repeated rows are multiplied only once.
  Tensor apply(const Tensor& x, std::span<const int> rows) const {
    return ops_.recur(ops_.gather(ops_.convolve(x, gates_), rows), recurrent_);
  }

 private:
  Ops& ops_;
  Filter gates_;
  Tensor recurrent_;
};

}  // namespace syrinx
