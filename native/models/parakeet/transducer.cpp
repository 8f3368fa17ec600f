#include "models/parakeet/transducer.h"

#include <algorithm>

namespace syrinx::parakeet {
namespace {

constexpr double kFrameSeconds = static_cast<double>(kSamplesPerFrame) / kRecognitionRate;

// An LSTM layer's two matrices side by side, to take its input and its state in one product.
Filter loadGates(Loader& loader, int layer, int units) {
  const auto name = [&](const char* part) { return "decoder.lstm." + (part + std::to_string(layer)); };
  return loader.filter(name("gates_l"), {2 * units, 4 * units}, Arithmetic::kInt8, [&] {
    const std::vector<float> input = loader.read(name("weight_ih_l"), {4 * units, units});
    const std::vector<float> state = loader.read(name("weight_hh_l"), {4 * units, units});
    const std::vector<float> stateBias = loader.read(name("bias_hh_l"), {4 * units});
    FilterWeights gates{{}, loader.read(name("bias_ih_l"), {4 * units})};
    for (int gate = 0; gate < 4 * units; ++gate) {
      append(gates.weights, std::span(input).subspan(gate * units, units));
      append(gates.weights, std::span(state).subspan(gate * units, units));
      gates.bias[gate] += stateBias[gate];
    }
    return gates;
  });
}

template <typename RowOf>
Tensor stack(Ops& ops, std::span<Transducer::Search* const> searches, const RowOf& rowOf) {
  std::vector<Tensor> rows;
  for (const Transducer::Search* search : searches) rows.push_back(rowOf(*search));
  return ops.joinSequences(rows);
}

}  // namespace

Transducer::Transducer(Loader& loader, const Config& config, const Pieces& pieces)
    : ops_(loader.ops()), config_(config), pieces_(pieces) {
  const int units = config.predictorChannels, durations = static_cast<int>(config.durations.size());
  embedding_ = loader.tensor("decoder.embedding.weight", config.vocabularySize, units);
  zeros_ = ops_.filled(1, units, 0);
  for (int layer = 0; layer < config.predictorLayers; ++layer) gates_.push_back(loadGates(loader, layer, units));
  fromEncoder_ = loader.filter("encoder_projector", {config.channels, units}, Arithmetic::kHalf);
  fromPredictor_ = loader.filter("decoder.decoder_projector", {units, units}, Arithmetic::kInt8);
  joint_ = loader.filter("joint.head", {units, config.vocabularySize + durations}, Arithmetic::kInt8);
}

Transducer::Search Transducer::begin(const Tensor& heard, const std::string& script) const {
  const std::vector<Tensor> state(gates_.size(), zeros_);
  return {.frames = heard, .script = script, .last = blank(), .hidden = state, .cells = state};
}

void Transducer::advance(std::span<Search* const> searches) const {
  const Scores scores = score(searches);
  for (size_t at = 0; at < searches.size(); ++at) follow(*searches[at], scores.best[at], scores.durations[at]);
}

Transducer::Scores Transducer::score(std::span<Search* const> searches) const {
  std::vector<Search*> behind;
  std::ranges::copy_if(searches, std::back_inserter(behind), [](Search* search) { return !search->prediction; });
  if (!behind.empty()) predict(behind);

  const Tensor heard = stack(ops_, searches, [](auto& search) { return search.frames.sliceRow(search.frame); });
  const Tensor expected = stack(ops_, searches, [](auto& search) { return search.prediction; });
  const Tensor logits = ops_.convolveFused(ops_.combine(heard, Combination::kAdd, expected), joint_,
                                           {.before = {Activation::kLeakyRelu}});
  const Tensor tokens = logits.sliceChannels({0, config_.vocabularySize});
  Scores scores{tokens, ops_.choose(tokens), {}};
  for (const Choice duration : ops_.choose(logits.sliceChannels({config_.vocabularySize, logits.channels()}))) {
    scores.durations.push_back(config_.durations[duration.index]);
  }
  for (int index = 0; index < tokens.rows(); ++index) {
    const std::string& script = searches[index]->script;
    const std::string_view chosen = script.empty() ? "" : pieces_.scriptOf(scores.best[index].index);
    // Only other letters may take its place. Were the blank to win, the word would be lost rather than respelt.
    if (chosen.empty() || chosen == script) continue;
    const Tensor row = tokens.sliceRow(index);
    ops_.copy(ops_.combine(row, Combination::kAdd, pieces_.restrictionTo(script)), row);
    scores.best[index] = ops_.choose(row)[0];
  }
  return scores;
}

void Transducer::predict(std::span<Search* const> searches) const {
  std::vector<int> last;
  for (const Search* search : searches) last.push_back(search->last);
  Tensor x = ops_.gather(embedding_, last);
  std::vector<Tensor> hidden, cells;
  for (size_t layer = 0; layer < gates_.size(); ++layer) {
    const Tensor before = stack(ops_, searches, [&](auto& search) { return search.hidden[layer]; });
    // A copy, since the step writes to it and a search may share its own with another.
    cells.push_back(ops_.pointwise(stack(ops_, searches, [&](auto& search) { return search.cells[layer]; }), {}));
    hidden.push_back(x = ops_.lstmCell(ops_.convolve(ops_.joinChannels({x, before}), gates_[layer]), cells[layer]));
  }
  const Tensor predictions = ops_.convolve(x, fromPredictor_);
  for (int row = 0; Search * search : searches) {
    for (size_t layer = 0; layer < gates_.size(); ++layer) {
      search->hidden[layer] = hidden[layer].sliceRow(row);
      search->cells[layer] = cells[layer].sliceRow(row);
    }
    search->prediction = predictions.sliceRow(row++);
  }
}

void Transducer::follow(Search& search, Choice token, int duration) const {
  const bool blank = token.index == config_.blank();
  const int next = search.frame + std::max(duration, 1);
  if (!blank) {
    const std::string& text = pieces_[search.last = token.index];
    if (!text.empty())
      search.tokens.push_back({text, search.frame * kFrameSeconds, next * kFrameSeconds, token.probability});
    search.prediction = {};
  }
  // A blank that stayed, or tokens without end, would never leave the frame.
  if (duration > 0 || blank || ++search.tokensAtFrame == config_.mostTokensPerFrame) {
    search.frame = next;
    search.tokensAtFrame = 0;
  }
}

}  // namespace syrinx::parakeet
