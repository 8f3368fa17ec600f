#include "models/piper/piper.h"

#include <charconv>

#include "core/require.h"
#include "models/piper/synthesis.h"

namespace syrinx::piper {
namespace {

constexpr int kRevision = 1;
// Voices are trained on no more than this.
constexpr int kMostPhonemes = 400;

class Piper final : public Synthesizer {
 public:
  Piper(const Export& file, Config config) : voice_(file, std::move(config)) {}

  const std::vector<std::string>& vocabulary() const override { return voice_.config.alphabet.symbols(); }
  int largestSize() const override { return kMostPhonemes; }

  // A second of speech has about 16 phonemes, and takes 2 billion operations before the vocoder.
  double cost(double phonemes) const override {
    const double frames = static_cast<double>(voice_.config.sampleRate) / voice_.vocoder.samplesPerFrame();
    return (phonemes + 3) / 16 * (2 + frames * voice_.vocoder.operationsPerFrame() / 1e9);
  }

  std::unique_ptr<Task> synthesize(Utterance utterance) const override {
    require(!utterance.phonemes.empty() && utterance.phonemes.size() <= kMostPhonemes,
            "an utterance must have 1 to 400 phonemes");
    require(utterance.speed >= 0.25f && utterance.speed <= 4, "speed must be from 0.25 to 4");
    return std::make_unique<Synthesis>(voice_, voice_.config.alphabet.spell(utterance.phonemes),
                                       speaker(utterance.voice), utterance.speed);
  }

 private:
  Tensor speaker(const std::string& number) const {
    int index = -1;
    const bool whole =
        std::from_chars(number.data(), number.data() + number.size(), index).ptr == &number[number.size()];
    if (!whole || index < 0 || index >= std::max(1, voice_.speakers.rows())) {
      throw std::invalid_argument("there is no speaker \"" + number + "\"");
    }
    return voice_.speakers ? voice_.speakers.sliceRow(index) : Tensor();
  }

  const Voice voice_;
};

}  // namespace

std::unique_ptr<Synthesizer> load(Ops& ops, const LoadSettings& settings) {
  Config config(settings.directory / (settings.file + ".json"));
  Loader loader(ops, settings, settings.file, kRevision);
  return std::make_unique<Piper>(Export(loader), std::move(config));
}

}  // namespace syrinx::piper
