#include "models/parakeet/parakeet.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/require.h"
#include "models/parakeet/conformer.h"
#include "models/parakeet/features.h"
#include "models/parakeet/subsampling.h"
#include "models/parakeet/transducer.h"

namespace syrinx::parakeet {
namespace {

constexpr int kRevision = 1;
// Beyond this many frames, reading the weights is no longer what a layer waits for.
constexpr double kFramesPerBatch = 192;
constexpr double kSearchesPerBatch = 32;
constexpr int kDecisionsPerStep = 32;
// One step of 16-bit audio. Normalised, anything this quiet would only be rounding noise made loud.
constexpr float kSilence = 0x1p-15f;
constexpr float kLoudest = 1e6f;

std::vector<std::string> readPieces(const std::filesystem::path& path, int size) {
  constexpr std::string_view kWordMark = "\u2581";
  std::vector<std::string> pieces = readVocabulary(path, size);
  for (std::string& piece : pieces) {
    if (piece.size() > 2 && piece.starts_with('<') && piece.ends_with('>')) piece.clear();
    if (piece.starts_with(kWordMark)) piece.replace(0, kWordMark.size(), " ");
  }
  return pieces;
}

class Parakeet final : public Recognizer {
 public:
  Parakeet(Loader& loader, const Config& config, std::vector<std::string> pieces)
      : ops(loader.ops()),
        features(ops, config.melBins),
        subsampling(loader, config),
        transducer(loader, config),
        pieces_(std::move(pieces)),
        weightsPerFrame_(config.layers * config.channels * (4.0 * config.feedForwardChannels + 7 * config.channels)) {
    const Filter positions = loadPositionBasis(loader, config);
    for (int index = 0; index < config.layers; ++index) {
      layers.emplace_back(loader, config, index, positions);
      loader.report((index + 1.0) / config.layers);
    }
  }

  // However short the audio, all weights are read once, which takes about as long as a second's arithmetic.
  double cost(double seconds) const override {
    return (seconds + 1) * kRecognitionRate / kSamplesPerFrame * 2 * weightsPerFrame_ / 1e9;
  }
  int largestSize() const override { return kMostSeconds; }
  const std::vector<std::string>& vocabulary() const override { return pieces_; }
  std::unique_ptr<Recognition> recognize(std::vector<float> samples) const override;

  Ops& ops;
  Features features;
  Subsampling subsampling;
  Transducer transducer;
  std::vector<ConformerLayer> layers;

 private:
  std::vector<std::string> pieces_;
  double weightsPerFrame_;
};

// Its steps are the features, each layer of the encoder, and then the search, some decisions at a time.
class Transcription final : public Recognition {
 public:
  Transcription(const Parakeet& model, std::vector<float> samples)
      : model_(model),
        samples_(std::move(samples)),
        seconds_(static_cast<double>(samples_.size()) / kRecognitionRate) {}

  bool finished() const override { return phase_ == Phase::kFinished; }
  const std::vector<Token>& tokens() const override { return search_.tokens; }

  std::optional<BatchPlace> batchPlace() const override {
    if (phase_ == Phase::kListening) return std::nullopt;
    return BatchPlace{layer_, phase_ == Phase::kEncoding ? encoded_.rows() / kFramesPerBatch : 1 / kSearchesPerBatch};
  }

  void step(std::span<Task* const> tasks) override {
    std::vector<Transcription*> batch;
    for (Task* task : tasks) batch.push_back(static_cast<Transcription*>(task));
    if (phase_ == Phase::kListening) return listen();
    if (phase_ == Phase::kEncoding) return encode(batch);
    search(batch);
  }

 private:
  enum class Phase { kListening, kEncoding, kSearching, kFinished };

  void listen() {
    const std::vector<float> samples = std::move(samples_);
    int audible = 0, broken = 0;
    for (const float sample : samples) {
      audible |= std::abs(sample) > kSilence;
      broken |= !(std::abs(sample) <= kLoudest);
    }
    require(!broken, "samples must be numbers of about -1 to 1");
    phase_ = audible && samples.size() >= 2 * kHop ? Phase::kEncoding : Phase::kFinished;
    if (!finished()) encoded_ = model_.subsampling.apply(model_.features.extract(samples));
  }

  void encode(const std::vector<Transcription*>& batch) const {
    std::vector<Tensor> inputs;
    for (const Transcription* member : batch) inputs.push_back(member->encoded_);
    const Tensor outputs = model_.layers[layer_].apply(model_.ops.joinSequences(inputs));
    for (int index = 0; Transcription * member : batch) {
      member->encoded_ = outputs.sliceRows(outputs.sequence(index++));
      if (++member->layer_ < std::ssize(model_.layers)) continue;
      member->search_ = model_.transducer.begin(std::exchange(member->encoded_, {}));
      member->phase_ = Phase::kSearching;
    }
  }

  void search(const std::vector<Transcription*>& batch) const {
    std::vector<Transducer::Search*> open;
    for (Transcription* member : batch) open.push_back(&member->search_);
    for (int decision = 0; decision < kDecisionsPerStep && !open.empty(); ++decision) {
      model_.transducer.advance(open);
      std::erase_if(open, [](const Transducer::Search* search) { return search->finished(); });
    }
    for (Transcription* member : batch) {
      if (!member->search_.finished()) continue;
      for (Token& token : member->search_.tokens) token.end = std::min(token.end, member->seconds_);
      member->phase_ = Phase::kFinished;
    }
  }

  const Parakeet& model_;
  std::vector<float> samples_;
  const double seconds_;
  Phase phase_ = Phase::kListening;
  int layer_ = 0;
  Tensor encoded_;
  Transducer::Search search_;
};

std::unique_ptr<Recognition> Parakeet::recognize(std::vector<float> samples) const {
  require(samples.size() <= kMostSeconds * kRecognitionRate, "the audio is longer than the model takes at once");
  return std::make_unique<Transcription>(*this, std::move(samples));
}

}  // namespace

std::unique_ptr<Recognizer> load(Ops& ops, const LoadSettings& settings) {
  const Config config = Config::read(settings.directory / "config.json");
  Loader loader(ops, settings, "model.safetensors", kRevision);
  return std::make_unique<Parakeet>(loader, config,
                                    readPieces(settings.directory / "tokenizer.json", config.vocabularySize));
}

}  // namespace syrinx::parakeet
