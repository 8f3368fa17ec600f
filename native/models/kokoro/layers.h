#pragma once

#include <optional>

#include "models/lstm.h"

// The building blocks of StyleTTS 2, as Kokoro's ONNX export stores them. Weights that the export folded are found by
// the node that uses them.
namespace syrinx::kokoro {

constexpr int kSymbols = 178;
constexpr int kChannels = 512;
constexpr int kStyleChannels = 128;
constexpr float kNormEpsilon = 1e-5f;

// From a Conv node.
FilterWeights readConvolution(const Loader& loader, const std::string& node, const FilterShape& shape,
                              bool biased = true);
Filter loadConvolution(Loader& loader, const std::string& node, const FilterShape& shape, Arithmetic arithmetic,
                       bool biased = true);

// From MatMul nodes and the biases of their modules, with the outputs stacked.
struct LinearName {
  std::string node, module;
};
Filter loadLinear(Loader& loader, const std::vector<LinearName>& names, int inputs, int outputs, Arithmetic arithmetic);

// A bidirectional LSTM with kChannels outputs.
struct Lstm : syrinx::Lstm {
  Lstm(Loader& loader, const std::string& node, int inputs, Arithmetic arithmetic = Arithmetic::kFp32)
      : syrinx::Lstm(loader, node + "/LSTM", inputs, kChannels / 2, arithmetic) {}
};

// A norm whose gain and bias come from the style.
class StyledNorm {
 public:
  StyledNorm(Loader& loader, const std::string& module, int channels);

  LayerNorm acrossChannels(const Tensor& style) const;
  // Instance normalisation of a signal with these statistics.
  Pointwise acrossTime(const Tensor& style, const Tensor& statistics) const;

 private:
  Ops& ops_;
  Filter projection_;
};

// AdainResBlk1d: two styled convolutions beside a shortcut. It may double the rows.
class StyledBlock {
 public:
  struct Layout {
    int inputs;
    int outputs;
    bool doubles = false;
  };

  StyledBlock(Loader& loader, const std::string& node, const std::string& module, Layout layout, Arithmetic arithmetic);

  Tensor apply(const Tensor& x, const Tensor& style) const;

 private:
  Pointwise activation(const StyledNorm& norm, const Tensor& x, const Tensor& style) const;

  Ops& ops_;
  StyledNorm firstNorm_, secondNorm_;
  Filter first_, second_, shortcut_;
  std::optional<Depthwise> interpolation_;
};

}  // namespace syrinx::kokoro
