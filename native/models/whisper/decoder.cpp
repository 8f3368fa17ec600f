#include "models/whisper/decoder.h"

#include <utility>

namespace syrinx::whisper {
namespace {

constexpr char kEmbeddings[] = "model.decoder.embed_tokens.weight";
constexpr float kNever = -1e9f;

std::vector<AttentionMemory*> memoriesOf(std::span<Decoder::State* const> states,
                                         std::vector<Memory> Decoder::State::*kind, int layer) {
  std::vector<AttentionMemory*> memories;
  for (const Decoder::State* state : states) memories.push_back((state->*kind)[layer].get());
  return memories;
}

}  // namespace

Decoder::Decoder(Loader& loader, const Config& config)
    : ops_(loader.ops()),
      config_(config),
      attentionArithmetic_(loader.allowing(Arithmetic::kHalf)),
      weights_(loader.shareWeights()) {
  const int channels = config.channels;
  positions_ = loader.tensor("model.decoder.embed_positions.weight", config.mostTokens, channels);
  norm_ = loader.layerNorm("model.decoder.layer_norm", channels);
  std::string suppressed;
  for (const int id : config.suppressed) suppressed += std::to_string(id) + " ";
  const auto readLogits = [&] {
    FilterWeights tied{loader.read(kEmbeddings, {config.vocabularySize, channels}),
                       std::vector<float>(config.vocabularySize)};
    // As in the reference, these keep out notes such as "[Music]" and "(laughs)".
    for (const int id : config.suppressed) tied.bias[id] = id < config.end ? kNever : 0;
    return tied;
  };
  logits_ = loader.filter("logits", {channels, config.vocabularySize}, Arithmetic::kInt8, readLogits, suppressed);
  for (int index = 0; index < config.decoder.layers; ++index) {
    const std::string name = "model.decoder.layers." + std::to_string(index);
    layers_.push_back({{loader, name + ".self_attn", "qkv", channels},
                       {loader, name + ".encoder_attn", "q", channels},
                       loadProjections(loader, name + ".encoder_attn", "kv", channels),
                       {loader, name, channels, config.decoder.feedForwardChannels}});
    loader.report((config.encoder.layers + index + 1.0) / (config.encoder.layers + config.decoder.layers));
  }
}

Decoder::State Decoder::begin(const Tensor& encoded, int frames, int mostTokens) const {
  State state{.audio = {}, .text = {}, .unread = {}, .frames = frames};
  const auto reserve = [&](int capacity) {
    return ops_.reserve({capacity, config_.channels, config_.decoder.heads}, attentionArithmetic_);
  };
  for (const Layer& layer : layers_) {
    const Tensor stacked = ops_.convolve(encoded, layer.fromAudio);
    AttentionMemory* const audio = state.audio.emplace_back(reserve(encoded.rows())).get();
    ops_.remember({&audio, 1}, stacked.part(0, 2), stacked.part(1, 2));
    state.text.push_back(reserve(mostTokens));
  }
  return state;
}

Tensor Decoder::advance(std::span<State* const> states) const {
  Tensor x = embed(states);
  std::vector<Tensor> gazes;
  for (int layer = 0; layer < config_.decoder.layers; ++layer) {
    x = layers_[layer].feedForward.apply(attendToAudio(layer, attendToText(layer, x, states), states, gazes));
  }
  std::vector<int> lastRows;
  for (int index = 0; index < x.sequenceCount(); ++index) lastRows.push_back(x.sequence(index).end - 1);
  const Tensor logits = ops_.convolveFused(ops_.gather(x, lastRows), logits_, {.norm = &norm_});
  for (Tensor& gaze : gazes) gaze = ops_.gather(gaze, lastRows);
  takeGazes(ops_.joinChannels(gazes), states);
  for (State* state : states) state->read += static_cast<int>(std::exchange(state->unread, {}).size());
  return logits;
}

// A row for each state, with the watched heads side by side.
void Decoder::takeGazes(const Tensor& gazes, std::span<State* const> states) const {
  const int window = states[0]->audio[0]->length, heads = gazes.channels() / window;
  const std::vector<float> all = ops_.download(gazes);
  for (int row = 0; State * state : states) {
    state->gaze.clear();
    for (int head = 0; head < heads; ++head) append(state->gaze, std::span(all).subspan(window * row++, state->frames));
  }
}

Tensor Decoder::embed(std::span<State* const> states) const {
  std::vector<float> embeddings;
  std::vector<int> places, lengths;
  for (const State* state : states) {
    for (int place = state->read; const int token : state->unread) {
      append(embeddings, weights_->readRows(kEmbeddings, {config_.vocabularySize, config_.channels}, token, 1));
      places.push_back(place++);
    }
    lengths.push_back(static_cast<int>(state->unread.size()));
  }
  const Tensor tokens = ops_.upload(embeddings, config_.channels).withSequences(lengths);
  return ops_.combine(tokens, Combination::kAdd, ops_.gather(positions_, places));
}

Tensor Decoder::attendToText(int layer, const Tensor& x, std::span<State* const> states) const {
  const AttentionBlock& block = layers_[layer].toText;
  const Tensor stacked = block.project(x);
  for (const State* state : states) state->text[layer]->length = state->read;
  const std::vector<AttentionMemory*> memories = memoriesOf(states, &State::text, layer);
  ops_.remember(memories, stacked.part(1, 3), stacked.part(2, 3));
  return block.add(ops_.recall(stacked.part(0, 3), memories, {.causal = true}).mixed, x);
}

Tensor Decoder::attendToAudio(int layer, const Tensor& x, std::span<State* const> states,
                              std::vector<Tensor>& gazes) const {
  const AttentionBlock& block = layers_[layer].toAudio;
  const std::vector<int>& watched = config_.alignmentHeads[layer];
  const auto [mixed, weights] =
      ops_.recall(block.project(x), memoriesOf(states, &State::audio, layer), {.watchedHeads = watched});
  if (weights) gazes.push_back(weights);
  return block.add(mixed, x);
}

}  // namespace syrinx::whisper
