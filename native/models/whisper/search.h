#pragma once

#include "core/model.h"
#include "models/whisper/decoder.h"
#include "models/whisper/tokenizer.h"

namespace syrinx::whisper {

// The greedy search over one window: first its language, then its text. Times come from the attention, so the model
// is asked for no timestamp tokens.
class Search {
 public:
  Search(const Config& config, const Tokenizer& tokenizer, const Guidance& guidance, Decoder::State state);

  Decoder::State& state() { return state_; }
  bool finished() const { return state_.unread.empty(); }
  // Takes the row of logits that the decoder made of the state, and their likeliest token of text or its end.
  void follow(Ops& ops, const Tensor& logits, Choice likeliest);
  // Once it has finished.
  Hearing conclude();

 private:
  void chooseLanguage(const std::vector<float>& logits);
  void beginText();
  void chooseText(Choice choice);

  const Config& config_;
  const Tokenizer& tokenizer_;
  const Guidance& guidance_;
  Decoder::State state_;
  Hearing hearing_;
  std::vector<int> ids_;
  std::vector<std::vector<float>> gazes_;
  size_t mostIds_ = 0;
};

// How many tokens at the end only repeat those before them, if they go on for so long that it looks like a loop.
size_t loopingTail(std::span<const int> ids);

}  // namespace syrinx::whisper
