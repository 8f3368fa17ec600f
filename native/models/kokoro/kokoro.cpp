#include "models/kokoro/kokoro.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/kokoro/forecast.h"

namespace syrinx::kokoro {
namespace {

constexpr int kRevision = 1;
// A window's edges are rendered twice, and a long one leaves the cache. Each is twice the one before it, so a stream
// that starts at once stays fed on any machine that is twice as fast as real time.
constexpr int kFirstHurriedWindow = 20;
constexpr int kLargestWindow = 200;
constexpr int kFadeSamples = kSynthesisRate / 200;
constexpr float kAudible = 0.001f;  // -60 dB.

class Kokoro final : public Synthesizer {
 public:
  Kokoro(Loader& loader, const std::filesystem::path& directory)
      : symbols(readVocabulary(directory / "tokenizer.json", kSymbols)),
        voices(readVoices(loader.ops(), directory / "voices")),
        planner(loader) {
    if (loader.exact()) {
      vocoder.emplace(loader, nullptr);
    } else {
      calibrate(loader);
    }
    loader.report(1);
  }

  const std::vector<std::string>& vocabulary() const override { return symbols; }
  int largestSize() const override { return kMostPhonemes; }
  // A second of speech has about 16 phonemes and takes 58 billion operations.
  double cost(double phonemes) const override { return (phonemes + 8) * 58 / 16; }
  std::unique_ptr<Task> synthesize(Utterance utterance) const override;

  std::vector<std::string> symbols;
  std::vector<Voice> voices;
  Planner planner;
  std::optional<Vocoder> vocoder;
  std::optional<Forecast> forecast;  // Without it, the vocoder takes each sentence whole.

 private:
  void calibrate(Loader& loader) {
    const std::vector<Observation> observations = observe(loader, planner, voices, symbols);
    std::string version;
    for (const Voice& voice : voices) version += voice.name + " " + voice.version + " ";
    const Vocoder::Ranges ranges{[&](int unit) { return rangesOf(unit, observations); }, version};
    vocoder.emplace(loader, &ranges);
    forecast.emplace(loader, observations, version);
  }
};

// Its steps are the parts of the plan, and then one window of audio after another.
class Synthesis final : public Task {
 public:
  Synthesis(const Kokoro& model, int voice, const Utterance& utterance)
      : model_(model),
        voice_(voice),
        plan_(model.planner, utterance.phonemes, model.voices[voice], utterance.speed),
        window_(utterance.hurried ? kFirstHurriedWindow : kLargestWindow) {}

  bool finished() const override { return finished_; }
  std::vector<float> takeAudio() override { return std::exchange(audio_, {}); }

  void step(std::span<Task* const>) override {
    if (!plan_.complete()) return plan_.advance();
    if (!model_.forecast) return renderWhole();
    if (activations_.empty()) prepareWindows();
    renderWindow();
  }

 private:
  void renderWhole() {
    const Vocoder& vocoder = *model_.vocoder;
    audio_ = vocoder.render(plan_.input(), plan_.allFrames(), [&](int unit, const Tensor& x) {
      return vocoder.activation(unit, plan_.timbre(), model_.planner.ops.summarize(x));
    });
    finished_ = true;
  }

  void prepareWindows() {
    const Tensor statistics = model_.forecast->predict(voice_, plan_.input());
    for (int unit = 0; unit < Vocoder::kUnits; ++unit) {
      const Span channels{Vocoder::firstChannelOf(unit), Vocoder::firstChannelOf(unit + 1)};
      activations_.push_back(model_.vocoder->activation(unit, plan_.timbre(), statistics.sliceChannels(channels)));
    }
    spoken_ = plan_.spokenFrames();
    next_ = spoken_.begin;
  }

  void renderWindow() {
    // A short remainder joins the last window, rather than pay for edges of its own.
    const int left = spoken_.end - next_;
    const Span frames{next_, next_ + (left < window_ + window_ / 4 ? left : window_)};
    audio_ = model_.vocoder->render(plan_.input(), frames, [&](int unit, const Tensor&) { return activations_[unit]; });
    next_ = frames.end;
    window_ = std::min(2 * window_, kLargestWindow);
    finished_ = next_ == spoken_.end;
    if (frames.begin == spoken_.begin) startAtOnset();
    if (finished_) fade(audio_.rbegin());
  }

  // Looks no further than the smallest window, so that the result is the same however the sentence is cut.
  void startAtOnset() {
    const auto limit = audio_.begin() + std::min<size_t>(audio_.size(), kFirstHurriedWindow * kSamplesPerFrame);
    const auto onset = std::find_if(audio_.begin(), limit, [](float sample) { return std::abs(sample) > kAudible; });
    if (onset != limit && onset - audio_.begin() > kFadeSamples) audio_.erase(audio_.begin(), onset - kFadeSamples);
    fade(audio_.begin());
  }

  // The cut ends are very quiet, but next to digital silence even they could tick.
  static void fade(auto sample) {
    for (int at = 0; at < kFadeSamples; ++at) *sample++ *= static_cast<float>(at) / kFadeSamples;
  }

  const Kokoro& model_;
  const int voice_;
  Plan plan_;
  std::vector<Pointwise> activations_;
  Span spoken_;
  int next_ = 0;
  int window_;
  bool finished_ = false;
  std::vector<float> audio_;
};

std::unique_ptr<Task> Kokoro::synthesize(Utterance utterance) const {
  const auto voice = std::ranges::find(voices, utterance.voice, &Voice::name);
  if (voice == voices.end()) throw std::invalid_argument("there is no voice \"" + utterance.voice + "\"");
  return std::make_unique<Synthesis>(*this, static_cast<int>(voice - voices.begin()), utterance);
}

}  // namespace

std::unique_ptr<Synthesizer> load(Ops& ops, const LoadSettings& settings) {
  Loader loader(ops, settings, "onnx/model.onnx", kRevision);
  return std::make_unique<Kokoro>(loader, settings.directory);
}

}  // namespace syrinx::kokoro
