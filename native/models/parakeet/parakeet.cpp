#include "models/parakeet/parakeet.h"

#include <algorithm>
#include <utility>

#include "core/require.h"
#include "models/parakeet/conformer.h"
#include "models/parakeet/features.h"
#include "models/parakeet/subsampling.h"
#include "models/parakeet/terms.h"
#include "models/samples.h"

namespace syrinx::parakeet {
namespace {

constexpr int kRevision = 1;
constexpr double kSearchesPerBatch = 32;
constexpr int kDecisionsPerStep = 32;

class Parakeet final : public Recognizer {
 public:
  Parakeet(Loader& loader, const Config& config, const std::filesystem::path& tokenizer)
      : ops(loader.ops()),
        device(ops.describe()),
        pieces(ops, tokenizer, config.vocabularySize),
        features(ops, config.melBins),
        subsampling(loader, config),
        transducer(loader, config, pieces),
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
  std::unique_ptr<Recognition> recognize(std::vector<float> samples, Guidance guidance) const override;

  Ops& ops;
  DeviceDescription device;
  Pieces pieces;
  Features features;
  Subsampling subsampling;
  Transducer transducer;
  std::vector<ConformerLayer> layers;

 private:
  double weightsPerFrame_;
};

// Its steps are the features, each layer of the encoder, and then the search, some decisions at a time.
class Transcription final : public Recognition {
 public:
  Transcription(const Parakeet& model, std::vector<float> samples, Guidance guidance)
      : model_(model),
        guidance_(std::move(guidance)),
        samples_(std::move(samples)),
        seconds_(static_cast<double>(samples_.size()) / kRecognitionRate) {}

  bool finished() const override { return phase_ == Phase::kFinished; }
  const Hearing& hearing() const override { return hearing_; }

  std::optional<BatchPlace> batchPlace() const override {
    if (phase_ == Phase::kListening) return std::nullopt;
    const DeviceDescription& device = model_.device;
    const bool broad = device.breadth > 1;
    if (phase_ == Phase::kSearching) return BatchPlace{layer_, 1 / (kSearchesPerBatch * device.breadth), broad};
    return BatchPlace{layer_, static_cast<double>(encoded_.rows()) / device.batchRows, broad && layer_ == 0};
  }

  void step(std::span<Task* const> tasks) override {
    const auto batch = membersOf<Transcription>(tasks);
    if (phase_ == Phase::kListening) return listen();
    if (phase_ == Phase::kEncoding) return encode(batch);
    search(batch);
  }

 private:
  enum class Phase { kListening, kEncoding, kSearching, kFinished };

  void listen() {
    const std::vector<float> samples = std::move(samples_);
    phase_ = peakOf(samples) > kSilence && samples.size() >= 2 * kHop ? Phase::kEncoding : Phase::kFinished;
    if (!finished()) encoded_ = model_.subsampling.apply(model_.features.extract(samples));
  }

  void encode(const std::vector<Transcription*>& batch) const {
    std::vector<Tensor> inputs;
    for (const Transcription* member : batch) inputs.push_back(member->encoded_);
    Tensor outputs = model_.layers[layer_].apply(model_.ops.joinSequences(inputs));
    const bool last = layer_ + 1 == std::ssize(model_.layers);
    if (last) outputs = model_.transducer.hear(outputs);
    for (int index = 0; Transcription * member : batch) {
      member->encoded_ = outputs.sliceRows(outputs.sequence(index++));
      ++member->layer_;
      if (!last) continue;
      member->search_ = model_.transducer.begin(std::exchange(member->encoded_, {}), member->guidance_.script);
      member->phase_ = Phase::kSearching;
    }
  }

  void search(const std::vector<Transcription*>& batch) const {
    std::vector<Transducer::Search*> open;
    for (Transcription* member : batch) {
      if (member->guidance_.terms.empty() && !member->search_.finished()) open.push_back(&member->search_);
      for (int decision = 0;
           decision < kDecisionsPerStep && !member->guidance_.terms.empty() && !member->search_.finished();
           ++decision) {
        advanceFavouring(model_.transducer, member->search_, member->guidance_.terms);
      }
    }
    for (int decision = 0; decision < kDecisionsPerStep && !open.empty(); ++decision) {
      model_.transducer.advance(open);
      std::erase_if(open, [](const Transducer::Search* search) { return search->finished(); });
    }
    for (Transcription* member : batch) {
      if (!member->search_.finished()) continue;
      member->hearing_.tokens = std::move(member->search_.tokens);
      for (Token& token : member->hearing_.tokens) token.end = std::min(token.end, member->seconds_);
      member->phase_ = Phase::kFinished;
    }
  }

  const Parakeet& model_;
  const Guidance guidance_;
  std::vector<float> samples_;
  const double seconds_;
  Phase phase_ = Phase::kListening;
  int layer_ = 0;
  Tensor encoded_;
  Transducer::Search search_ = {};
  Hearing hearing_;
};

std::unique_ptr<Recognition> Parakeet::recognize(std::vector<float> samples, Guidance guidance) const {
  require(samples.size() <= kMostSeconds * kRecognitionRate, "the audio is longer than the model takes at once");
  return std::make_unique<Transcription>(*this, std::move(samples), std::move(guidance));
}

}  // namespace

std::unique_ptr<Recognizer> load(Ops& ops, const LoadSettings& settings) {
  const Config config = Config::read(settings.directory / "config.json");
  Loader loader(ops, settings, "model.safetensors", kRevision);
  return std::make_unique<Parakeet>(loader, config, settings.directory / "tokenizer.json");
}

}  // namespace syrinx::parakeet
