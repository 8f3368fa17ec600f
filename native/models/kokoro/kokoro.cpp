#include "models/kokoro/kokoro.h"

#include <optional>

#include "models/kokoro/colouring.h"
#include "models/kokoro/synthesis.h"

namespace syrinx::kokoro {
namespace {

constexpr int kRevision = 3;

// Asked for more, the model slurs its phonemes and still falls behind, since none can last less than a beat.
constexpr float kFastestPlanned = 1.25f;

class Kokoro final : public Synthesizer {
 public:
  Kokoro(Loader& loader, const std::filesystem::path& directory)
      : symbols(readVocabulary(directory / "tokenizer.json", kSymbols)),
        voices(readVoices(directory / "voices")),
        planner(loader),
        colouring(loader.ops()) {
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
  Colouring colouring;
  std::optional<Vocoder> vocoder;
  std::optional<Forecast> forecast;

 private:
  void calibrate(Loader& loader) {
    const std::vector<Observation> observations = observe(loader, planner, voices, symbols);
    std::string version;
    for (const Voice& voice : voices) version += voice.name + " " + voice.version + " ";
    const Vocoder::Ranges ranges{[&](int unit) { return rangesOf(unit, observations); }, version};
    vocoder.emplace(loader, &ranges);
    forecast.emplace(loader, observations, voiceOfEachLine(voices), version);
  }
};

std::unique_ptr<Task> Kokoro::synthesize(Utterance utterance) const {
  Blend blend = utterance.blend.value_or(only(utterance.voice));
  const float formants = Colouring::nearestFactor(blend.formants);
  blend.intonation.level /= formants;
  const float haste = utterance.speed > kFastestPlanned ? utterance.speed : 1;
  Plan plan(planner, utterance.phonemes, styleOf(voices, blend, utterance.phonemes.size()),
            utterance.speed / haste * blend.pace / formants, haste);
  const Synthesis::Parts parts{planner.ops, *vocoder, forecast ? &*forecast : nullptr};
  return colouring.apply(std::make_unique<Synthesis>(parts, std::move(plan), utterance.delivery), formants,
                         std::move(blend.gains));
}

}  // namespace

std::unique_ptr<Synthesizer> load(Ops& ops, const LoadSettings& settings) {
  Loader loader(ops, settings, "onnx/model.onnx", kRevision);
  return std::make_unique<Kokoro>(loader, settings.directory);
}

}  // namespace syrinx::kokoro
