#include "models/whisper/whisper.h"

#include <algorithm>
#include <utility>

#include "core/require.h"
#include "models/samples.h"
#include "models/whisper/encoder.h"
#include "models/whisper/features.h"
#include "models/whisper/search.h"

namespace syrinx::whisper {
namespace {

constexpr int kRevision = 2;
constexpr int kSamplesPerFrame = kRecognitionRate / kFramesPerSecond;
constexpr double kSearchesPerBatch = 16;
constexpr int kTokensPerStep = 4;
// Text goes wrong without a whole window, but the language is told as well with only this much after the audio.
constexpr int kSilenceForLanguage = 3 * kFramesPerSecond;
// The features keep a recording's level, and the model has seldom heard one quieter than this.
constexpr float kQuietestPeak = 0.1f;

class Whisper final : public Recognizer {
 public:
  Whisper(Loader& loader, const Config& config, const std::filesystem::path& directory)
      : ops(loader.ops()),
        config(config),
        device(ops.describe()),
        tokenizer(directory / "tokenizer.json", config.end),
        features(ops, config.melBins),
        encoder(loader, config),
        decoder(loader, config) {}

  // Each window costs the same. Each token reads the decoder's weights, which takes as long as 30 rows' arithmetic.
  double cost(double seconds) const override {
    constexpr double kUsualWindowSeconds = 24, kTokensPerSecond = 3.5, kRowsPerToken = 30;
    const double channels = config.channels, windows = std::max(1.0, seconds / kUsualWindowSeconds);
    const double perFrame = config.encoder.layers * channels * (12 * channels + 4 * kFrames);
    const double perToken = channels * (config.decoder.layers * (14 * channels + 4 * kFrames) + config.vocabularySize);
    return 2 * (windows * kFrames * perFrame + seconds * kTokensPerSecond * kRowsPerToken * perToken) / 1e9;
  }
  int largestSize() const override { return kWindowSeconds; }
  std::unique_ptr<Recognition> recognize(std::vector<float> samples, Guidance guidance) const override;

  Ops& ops;
  const Config config;
  const DeviceDescription device;
  const Tokenizer tokenizer;
  const Features features;
  const Encoder encoder;
  const Decoder decoder;
};

// Its steps are the features, each layer of the encoder, the decoder's view of the result, and then a few tokens each.
class Transcription final : public Recognition {
 public:
  Transcription(const Whisper& model, std::vector<float> samples, Guidance guidance)
      : model_(model), guidance_(std::move(guidance)), samples_(std::move(samples)) {}

  bool finished() const override { return phase_ == Phase::kFinished; }
  const Hearing& hearing() const override { return hearing_; }

  std::optional<BatchPlace> batchPlace() const override {
    const DeviceDescription& device = model_.device;
    if (phase_ == Phase::kEncoding) {
      const double share = static_cast<double>(encoded_.rows()) / device.batchRows;
      return BatchPlace{layer_, share, device.breadth > 1 && layer_ == 0};
    }
    if (phase_ != Phase::kSearching || guidance_.languageOnly) return std::nullopt;
    return BatchPlace{layer_, 1 / (kSearchesPerBatch * device.breadth), true};
  }

  void step(std::span<Task* const> tasks) override {
    if (phase_ == Phase::kListening) return listen();
    if (phase_ == Phase::kEncoding) return encode(membersOf<Transcription>(tasks));
    if (phase_ == Phase::kEncoded) return beginSearch();
    search(membersOf<Transcription>(tasks));
  }

 private:
  enum class Phase { kListening, kEncoding, kEncoded, kSearching, kFinished };

  void listen() {
    const std::vector<float> samples = std::move(samples_);
    const float peak = peakOf(samples);
    frames_ = static_cast<int>(samples.size()) / kSamplesPerFrame;
    phase_ = peak > kSilence && frames_ > 0 ? Phase::kEncoding : Phase::kFinished;
    if (finished()) return;
    const int window = guidance_.languageOnly ? std::min(frames_ + kSilenceForLanguage, kFrames) : kFrames;
    encoded_ = model_.encoder.embed(model_.features.extract(samples, std::max(1.f, kQuietestPeak / peak), window));
  }

  void encode(const std::vector<Transcription*>& batch) const {
    std::vector<Tensor> inputs;
    for (const Transcription* member : batch) inputs.push_back(member->encoded_);
    const Tensor outputs = model_.encoder.applyLayer(layer_, model_.ops.joinSequences(inputs));
    for (int index = 0; Transcription * member : batch) {
      member->encoded_ = outputs.sliceRows(outputs.sequence(index++));
      if (++member->layer_ == model_.config.encoder.layers) member->phase_ = Phase::kEncoded;
    }
  }

  void beginSearch() {
    const Tensor encoded = model_.encoder.finish(std::exchange(encoded_, {}));
    const int mostTokens = guidance_.languageOnly ? 1 : model_.config.mostTokens;
    search_.emplace(model_.config, model_.tokenizer, guidance_, model_.decoder.begin(encoded, frames_, mostTokens));
    phase_ = Phase::kSearching;
    if (search_->finished()) conclude();
  }

  void search(std::vector<Transcription*> open) const {
    for (int token = 0; token < kTokensPerStep && !open.empty(); ++token) {
      std::vector<Decoder::State*> states;
      for (Transcription* member : open) states.push_back(&member->search_->state());
      const Tensor logits = model_.decoder.advance(states);
      const std::vector<Choice> choices = model_.ops.choose(logits.sliceChannels({0, model_.config.end + 1}));
      for (int row = 0; row < logits.rows(); ++row) open[row]->follow(logits.sliceRow(row), choices[row]);
      std::erase_if(open, [](const Transcription* member) { return member->finished(); });
    }
  }

  void follow(const Tensor& logits, Choice likeliest) {
    search_->follow(model_.ops, logits, likeliest);
    if (search_->finished()) conclude();
  }

  void conclude() {
    hearing_ = search_->conclude();
    search_.reset();
    phase_ = Phase::kFinished;
  }

  const Whisper& model_;
  const Guidance guidance_;
  std::vector<float> samples_;
  Phase phase_ = Phase::kListening;
  int frames_ = 0;
  int layer_ = 0;
  Tensor encoded_;
  std::optional<Search> search_;
  Hearing hearing_;
};

std::unique_ptr<Recognition> Whisper::recognize(std::vector<float> samples, Guidance guidance) const {
  require(samples.size() <= kWindowSeconds * kRecognitionRate, "the audio is longer than the model takes at once");
  return std::make_unique<Transcription>(*this, std::move(samples), std::move(guidance));
}

}  // namespace

std::unique_ptr<Recognizer> load(Ops& ops, const LoadSettings& settings) {
  const Config config = Config::read(settings.directory);
  Loader loader(ops, settings, "model.safetensors", kRevision);
  return std::make_unique<Whisper>(loader, config, settings.directory);
}

}  // namespace syrinx::whisper
