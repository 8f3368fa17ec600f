#pragma once

#include <map>

#include "models/loader.h"

namespace syrinx::piper {

// A voice's ONNX file, read by the names of VITS's modules. Exporters and simplifiers rename nodes and the weights that
// they fold, each in its own way, but a bias keeps its name. So a convolution is found by its bias, and its sizes are
// read from the graph.
class Export {
 public:
  explicit Export(Loader& loader);

  Loader& loader() const { return loader_; }
  Ops& ops() const { return loader_.ops(); }

  bool has(const std::string& module) const { return convolutions_.contains(module); }
  // Of a transposed convolution too, whose stride is then its factor.
  FilterShape shapeOf(const std::string& module) const;
  FilterWeights read(const std::string& module) const;
  Filter filter(const std::string& module, Arithmetic arithmetic) const;
  // Only some of its outputs.
  Filter filter(const std::string& module, Span outputs, Arithmetic arithmetic) const;
  // The module's view of the speaker. Null in a voice with one speaker.
  Filter conditioning(const std::string& module) const;
  LayerNorm norm(const std::string& module, int channels) const;
  // By its last two axes.
  Tensor table(const std::string& name) const;

  Tensor tokenEmbeddings() const;
  // Whether a simplifier moved the ½ of the GELU before this layer into its weights.
  bool halvesGelu(const std::string& module) const;
  // The factor that takes the duration predictor's last value to a logarithm of frames.
  float durationScale() const;

  [[noreturn]] void refuse(const std::string& problem) const;

 private:
  const OnnxNode& convolution(const std::string& module) const;
  const OnnxNode* userOf(const std::string& value, const std::string& type) const;
  const OnnxNode* makerOf(const std::string& value, const std::string& type) const;
  std::vector<float> constant(const std::string& value, int depth) const;

  Loader& loader_;
  const std::vector<OnnxNode> nodes_;
  std::map<std::string, const OnnxNode*> convolutions_;
};

// Adds a speaker's conditioning to each row, if there is any.
Tensor conditioned(Ops& ops, const Tensor& x, const Filter& conditioning, const Tensor& speaker);

inline std::string numbered(const std::string& list, int index) { return list + "." + std::to_string(index); }

}  // namespace syrinx::piper
