#include "models/gtcrn/gtcrn.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/require.h"
#include "models/gtcrn/network.h"
#include "models/gtcrn/spectrum.h"
#include "models/samples.h"
#include "models/staged_analysis.h"

namespace syrinx::gtcrn {
namespace {

constexpr int kRevision = 1;
constexpr int kMostSeconds = 30;
// The model was trained on mixtures of -35 to -15 dBFS. Audio is brought into the upper half of that.
constexpr float kLowestLevel = 0.056f, kHighestLevel = 0.178f;
// The network is causal, and knows nothing of the noise at first. So it first hears the opening played backwards.
constexpr size_t kLeadInHops = 64;
// What is kept of the input. It limits attenuation to 26 dB, so that speech taken for noise is not lost altogether.
constexpr float kInputShare = 0.05f;

class Denoiser final : public Analyzer {
 public:
  explicit Denoiser(Loader& loader) : ops_(loader.ops()), spectra_(loader), network_(loader) {}

  int largestSize() const override { return kMostSeconds; }
  double cost(double seconds) const override { return 0.25 * (seconds + 1); }

  std::unique_ptr<Analysis> analyze(std::vector<float> samples) const override {
    require(samples.size() <= kMostSeconds * kRecognitionRate, "the audio is longer than the model takes at once");
    const auto work = std::make_shared<Work>(Work{std::move(samples)});
    std::vector<StagedAnalysis::Stage> stages{[=, this] { begin(*work); }};
    for (int stage = 0; stage < Network::kStages; ++stage) {
      stages.push_back([=, this] {
        if (work->state.x) network_.advance(stage, work->state);
      });
    }
    return std::make_unique<StagedAnalysis>([=, this] { return end(*work); }, std::move(stages));
  }

 private:
  struct Work {
    std::vector<float> samples;
    size_t leadIn = 0;
    float gain = 1;
    Stft::Spectrum spectrum = {};
    Network::State state = {};  // It stays empty for silence.
  };

  void begin(Work& work) const {
    const std::vector<float>& samples = work.samples;
    if (peakOf(samples) <= kSilence) return;
    const double energy = std::transform_reduce(samples.begin(), samples.end(), samples.begin(), 0.0);
    const float level = std::sqrt(energy / samples.size());
    work.gain = std::clamp(level, kLowestLevel, kHighestLevel) / level;
    work.leadIn = std::min(kLeadInHops, samples.size() / kHop) * kHop;

    std::vector<float> signal(kHop + work.leadIn + roundUp(static_cast<int>(samples.size()), kHop) + kHop);
    std::ranges::copy(samples, std::reverse_copy(samples.begin(), samples.begin() + work.leadIn, &signal[kHop]));
    for (float& sample : signal) sample *= work.gain;
    work.spectrum = spectra_.analyze(ops_.upload(signal, kHop));
    work.state = {spectra_.features(work.spectrum)};
  }

  std::vector<float> end(Work& work) const {
    if (work.state.x) {
      const std::vector<float> clean = ops_.download(spectra_.synthesize(work.spectrum, work.state.x));
      const float cleanShare = (1 - kInputShare) / work.gain;
      std::ranges::transform(work.samples, std::span(clean).subspan(work.leadIn), work.samples.begin(),
                             [=](float noisy, float cleaned) { return kInputShare * noisy + cleanShare * cleaned; });
    }
    return std::move(work.samples);
  }

  Ops& ops_;
  Spectra spectra_;
  Network network_;
};

}  // namespace

std::unique_ptr<Analyzer> load(Ops& ops, const LoadSettings& settings) {
  Loader loader(ops, settings, "gtcrn_simple.onnx", kRevision);
  return std::make_unique<Denoiser>(loader);
}

}  // namespace syrinx::gtcrn
