#pragma once

#include "models/whisper/config.h"
#include "models/whisper/layers.h"

namespace syrinx::whisper {

class Decoder {
 public:
  // What the decoder keeps of one window. Each vector has an entry for each layer.
  struct State {
    std::vector<Memory> audio, text;
    std::vector<int> unread;  // The tokens that the next call takes.
    int read = 0;             // The tokens before those.
    int frames = 0;           // Those of the window that hold audio.
    // The attention that the last token read paid to those frames: a row for each alignment head.
    std::vector<float> gaze = {};
  };

  Decoder(Loader& loader, const Config& config);

  // States share a call only if their windows and `mostTokens` are the same.
  State begin(const Tensor& encoded, int frames, int mostTokens) const;
  // Reads each state's unread tokens, and gives for each a row of logits for the token after them.
  // If it fails, the states are as they were.
  Tensor advance(std::span<State* const> states) const;

 private:
  struct Layer {
    AttentionBlock toText, toAudio;
    Filter fromAudio;
    FeedForward feedForward;
  };

  Tensor embed(std::span<State* const> states) const;
  Tensor attendToText(int layer, const Tensor& x, std::span<State* const> states) const;
  Tensor attendToAudio(int layer, const Tensor& x, std::span<State* const> states, std::vector<Tensor>& gazes) const;
  void takeGazes(const Tensor& gazes, std::span<State* const> states) const;

  Ops& ops_;
  const Config config_;
  Arithmetic attentionArithmetic_;
  // A token's embedding is read when it is needed. The whole table would add half as much memory again.
  std::shared_ptr<const WeightFile> weights_;
  Tensor positions_;
  std::vector<Layer> layers_;
  LayerNorm norm_;
  Filter logits_;
};

}  // namespace syrinx::whisper
