#include "models/whisper/decoder.h"

namespace syrinx::whisper {
namespace {

constexpr char kEmbeddings[] = "model.decoder.embed_tokens.weight";
constexpr float kNever = -1e9f;

std::vector<const AttentionMemory*> memoriesOf(std::span<Decoder::State* const> states,
                                               std::vector<Memory> Decoder::State::*kind, int layer) {
  std::vector<const AttentionMemory*> memories;
  for (const Decoder::State* state : states) memories.push_back((state->*kind)[layer].get());
  return memories;
}

}  // namespace

void Decoder::State::forgetText() {
  for (const Memory& memory : text) memory->length = 0;
}

Decoder::Decoder(Loader& loader, const Config& config, const std::filesystem::path& weights)
    : ops_(loader.ops()), config_(config), attentionArithmetic_(loader.allowing(Arithmetic::kHalf)), weights_(weights) {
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
    ops_.remember(*state.audio.emplace_back(reserve(encoded.rows())), stacked.part(0, 2), stacked.part(1, 2));
    state.text.push_back(reserve(mostTokens));
  }
  return state;
}

Tensor Decoder::advance(std::span<State* const> states) const {
  Tensor x = embed(states);
  for (State* state : states) state->unread.clear(), state->gaze.clear();
  for (int layer = 0; layer < config_.decoder.layers; ++layer) {
    x = layers_[layer].feedForward.apply(attendToAudio(layer, attendToText(layer, x, states), states));
  }
  std::vector<int> lastRows;
  for (int index = 0; index < x.sequenceCount(); ++index) lastRows.push_back(x.sequence(index).end - 1);
  return ops_.convolveFused(ops_.gather(x, lastRows), logits_, {.norm = &norm_});
}

Tensor Decoder::embed(std::span<State* const> states) const {
  std::vector<float> embeddings;
  std::vector<int> places, lengths;
  for (const State* state : states) {
    for (int place = state->text[0]->length; const int token : state->unread) {
      append(embeddings, weights_.readRows(kEmbeddings, {config_.vocabularySize, config_.channels}, token, 1));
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
  for (int index = 0; const State* state : states) {
    const Tensor own = stacked.sliceRows(x.sequence(index++));
    ops_.remember(*state->text[layer], own.part(1, 3), own.part(2, 3));
  }
  const Tensor queries = stacked.part(0, 3);
  return block.add(ops_.recall(queries, memoriesOf(states, &State::text, layer), {.causal = true}).mixed, x);
}

Tensor Decoder::attendToAudio(int layer, const Tensor& x, std::span<State* const> states) const {
  const AttentionBlock& block = layers_[layer].toAudio;
  const std::vector<int>& watched = config_.alignmentHeads[layer];
  const auto [mixed, weights] =
      ops_.recall(block.project(x), memoriesOf(states, &State::audio, layer), {.watchedHeads = watched});
  for (int index = 0; weights && index < x.sequenceCount(); ++index) {
    const Tensor byHead = weights.sliceRow(x.sequence(index).end - 1).reshaped(states[0]->audio[layer]->length);
    append(states[index]->gaze, ops_.download(byHead.sliceChannels({0, states[index]->frames})));
  }
  return block.add(mixed, x);
}

}  // namespace syrinx::whisper
