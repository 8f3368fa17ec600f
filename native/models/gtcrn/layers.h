#pragma once

#include <functional>

#include "models/loader.h"

// GTCRN's building blocks. A tensor has a row for each band of each frame, and each frame is one sequence. The model is
// so small that grouped and depthwise layers are run as plain ones, with zeros between the groups.
//
// Its ONNX export names most weights by number alone, so they are found by the node that uses them.
namespace syrinx::gtcrn {

constexpr int kChannels = 16;
// Between the encoder and the decoder.
constexpr int kNarrowBands = 33;

std::string node(const std::string& type, int number);

// A filter of this shape from a rule for its weights. A bias that is too short repeats.
Filter makeFilter(Ops& ops, const FilterShape& shape,
                  const std::function<float(int output, int input, int tap)>& weight,
                  const std::vector<float>& bias = {});

// Makes each run of `bands` rows a sequence.
Tensor inFrames(const Tensor& x, int bands);

Pointwise loadPrelu(const Loader& loader, int number);

// A transposed convolution and the batch norm after it, as outputs × inputs of the group × taps, in the file's order.
FilterWeights readTransposed(const Loader& loader, int number, const std::string& norm, int inputs, int outputs,
                             int taps, int groups = 1);

// GRUs side by side, with kChannels units in all.
class Grus {
 public:
  struct Member {
    int node;
    // The first of its eight inputs.
    int firstInput;
    // Of a bidirectional node: 0 for the forward weights and 1 for the backward ones.
    int direction = -1;
  };

  Grus(Loader& loader, const std::vector<Member>& members, int inputs);

  Tensor apply(const Tensor& x) const { return ops_.recurGated(ops_.convolve(x, gates_), recurrent_, bias_); }

 private:
  Ops& ops_;
  Filter gates_;
  Tensor recurrent_, bias_;
};

}  // namespace syrinx::gtcrn
