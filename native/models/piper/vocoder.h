#pragma once

#include "models/piper/export.h"
#include "models/vocoding.h"

namespace syrinx::piper {

// HiFi-GAN. It is purely convolutional, so it renders any window of frames from those around it.
class Vocoder {
 public:
  explicit Vocoder(const Export& file);

  int samplesPerFrame() const { return stages_.back().rowsPerFrame; }
  double operationsPerFrame() const { return operations_; }

  // The layer that sees the speaker, over a whole utterance.
  Tensor begin(const Tensor& latents, const Tensor& speaker) const;
  std::vector<float> render(const Tensor& frames, Span window) const;

 private:
  // Each unit adds its filters' result to its input. High-quality voices have two filters in a unit, the others one.
  struct Block {
    std::vector<std::vector<Filter>> units;
    int reach = 0;
  };
  struct Stage {
    int factor, rowsPerFrame;
    Filter upsample;
    std::vector<Block> blocks = {};
    int reach = 0;
  };

  static Block loadBlock(const Export& file, const std::string& module);
  void loadStage(const Export& file, int blocks, float gain);
  Filter loadOutput(const Export& file, float gain);

  Span extent(const Tensor& frames, int stage) const { return {0, frames.rows() * stages_[stage].rowsPerFrame}; }
  Tensor renderStage(const Tensor& frames, int index, Span wanted) const;
  Patch upsample(const Tensor& frames, int index, Span wanted) const;
  Tensor renderBlock(const Block& block, Patch x, Span wanted) const;

  Ops& ops_;
  Filter input_, conditioning_, output_;
  std::vector<Stage> stages_;
  double operations_ = 0;
};

}  // namespace syrinx::piper
