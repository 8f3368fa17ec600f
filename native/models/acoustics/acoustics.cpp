#include "models/acoustics/acoustics.h"

#include <algorithm>

#include "core/require.h"
#include "models/acoustics/pitch.h"
#include "models/acoustics/traits.h"
#include "models/resampler.h"
#include "models/samples.h"
#include "models/staged_analysis.h"
#include "models/stft.h"

namespace syrinx::acoustics {
namespace {

constexpr int kMostSeconds = 120;
constexpr int kHop = kRecognitionRate / kFramesPerSecond;
constexpr int kWindow = 2 * (kBins - 1);
constexpr int kFramesPerStep = 5 * kFramesPerSecond;

class Meter final : public Analyzer {
 public:
  explicit Meter(Ops& ops) : ops_(ops), stft_(ops, hannWindow(kWindow, kWindow), kWindow, kHop, kBins) {}

  int largestSize() const override { return kMostSeconds; }
  double cost(double seconds) const override { return 0.2 * seconds + 0.01; }

  std::unique_ptr<Analysis> analyze(std::vector<float> samples) const override {
    require(samples.size() <= kMostSeconds * kRecognitionRate, "the audio is longer than the model takes at once");
    const int count = std::max(static_cast<int>(samples.size()) - kPitchSamples, 0) / kHop;
    const auto audio = std::make_shared<const std::vector<float>>(std::move(samples));
    const auto frames = std::make_shared<std::vector<Frame>>();
    std::vector<StagedAnalysis::Stage> stages;
    for (int first = 0; first < count; first += kFramesPerStep) {
      stages.push_back([=, this] {
        addFrames(std::span(*audio).subspan(first * kHop), std::min(count - first, kFramesPerStep), *frames);
      });
    }
    return std::make_unique<StagedAnalysis>([frames] { return traitsOf(*frames); }, std::move(stages));
  }

 private:
  void addFrames(std::span<const float> samples, int count, std::vector<Frame>& frames) const {
    const bool silent = peakOf(samples.first(count * kHop + kPitchSamples)) <= kSilence;
    const auto centred = samples.subspan((kPitchSamples - kWindow) / 2, stft_.samplesFor(count));
    const auto [real, imaginary] = stft_.transform(ops_.upload(centred, 1));
    const std::vector<float> power = ops_.download(ops_.combine(real, Combination::kPower, imaginary));
    for (int at = 0; at < count; ++at) {
      const float pitch = silent ? 0 : pitchOf(samples.subspan(at * kHop, kPitchSamples));
      frames.push_back({pitch, {power.begin() + at * kBins, power.begin() + (at + 1) * kBins}});
    }
  }

  Ops& ops_;
  Stft stft_;
};

class Downsampler final : public Analyzer {
 public:
  explicit Downsampler(Ops& ops) : resampler_(ops, kSynthesisRate, kRecognitionRate) {}

  int largestSize() const override { return kMostSeconds; }
  double cost(double seconds) const override { return 0.01 * seconds + 0.01; }

  std::unique_ptr<Analysis> analyze(std::vector<float> samples) const override {
    return std::make_unique<StagedAnalysis>(
        [this, samples = std::move(samples)] { return Resampler::Stream(resampler_).push(samples, true); });
  }

 private:
  Resampler resampler_;
};

}  // namespace

std::unique_ptr<Analyzer> makeMeter(Ops& ops) { return std::make_unique<Meter>(ops); }

std::unique_ptr<Analyzer> makeDownsampler(Ops& ops) { return std::make_unique<Downsampler>(ops); }

}  // namespace syrinx::acoustics
