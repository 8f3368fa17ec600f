#include "models/pyannote/pyannote.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/require.h"
#include "models/lstm.h"
#include "models/samples.h"
#include "models/staged_analysis.h"

namespace syrinx::pyannote {
namespace {

constexpr int kRevision = 1;
constexpr int kMostSeconds = 10;
constexpr int kFrameStep = 270, kFrameLength = 991;
constexpr int kBands = 80, kBandTaps = 251, kBandStride = 10;
constexpr int kPool = 3, kChannels = 60, kTaps = 5;
constexpr int kUnits = 128;
constexpr int kClasses = 7;
constexpr float kEpsilon = 1e-5f, kSlope = 0.01f;

// The band-pass filters, over rows of samples. A row gives the outputs that are then pooled, side by side.
constexpr int kRowSamples = kPool * kBandStride;
constexpr FilterShape kBandShape{.inputs = kRowSamples,
                                 .outputs = kPool * kBands,
                                 .taps = divideUp(kBandTaps + (kPool - 1) * kBandStride, kRowSamples),
                                 .padding = 0};

FilterWeights readBands(const Loader& loader) {
  const std::vector<float> taps = loader.read("/sincnet/conv1d.0/Concat_2_output_0", {kBands, kBandTaps});
  std::vector<float> weights(kBandShape.outputs * kRowSamples * kBandShape.taps);
  for (int output = 0; output < kBandShape.outputs; ++output) {
    for (int tap = 0; tap < kBandTaps; ++tap) {
      const int sample = output / kBands * kBandStride + tap;
      weights[(output * kRowSamples + sample % kRowSamples) * kBandShape.taps + sample / kRowSamples] =
          taps[output % kBands * kBandTaps + tap];
    }
  }
  return {weights};
}

Filter loadLinear(Loader& loader, const std::string& name, int inputs, int outputs) {
  return loader.filter(name, {inputs, outputs}, Arithmetic::kFp32, [&] {
    return FilterWeights{transposed(loader.read("/" + name + "/MatMul:1", {inputs, outputs}), inputs),
                         loader.read(name + ".bias", {outputs})};
  });
}

class Segmenter final : public Analyzer {
 public:
  explicit Segmenter(Loader& loader)
      : ops_(loader.ops()),
        signalGain_(loader.read("sincnet.wav_norm1d.weight", {1})[0]),
        signalBias_(loader.read("sincnet.wav_norm1d.bias", {1})[0]),
        // In half precision, rounding noise would fill the bands that a telephone leaves empty.
        bands_(loader.filter("bands", kBandShape, Arithmetic::kFp32, [&] { return readBands(loader); })),
        hidden_{loadLinear(loader, "linear.0", 2 * kUnits, kUnits), loadLinear(loader, "linear.1", kUnits, kUnits)},
        classifier_(loadLinear(loader, "classifier", kUnits, kClasses)) {
    for (int index = 0; index < std::ssize(norms_); ++index) {
      const int channels = index == 0 ? kBands : kChannels;
      norms_[index] = loader.layerNorm("sincnet.norm1d." + std::to_string(index), channels);
      if (index == std::ssize(convolutions_)) break;
      const FilterShape shape{.inputs = channels, .outputs = kChannels, .taps = kTaps, .padding = 0};
      convolutions_[index] = loader.filter("sincnet.conv1d." + std::to_string(index + 1), shape, Arithmetic::kHalf);
    }
    for (const char* const node : {"/lstm/LSTM", "/lstm/LSTM_1", "/lstm/LSTM_2", "/lstm/LSTM_3"}) {
      lstms_.emplace_back(loader, node, lstms_.empty() ? kChannels : 2 * kUnits, kUnits, Arithmetic::kHalf);
    }
  }

  int largestSize() const override { return kMostSeconds; }
  double cost(double seconds) const override { return 0.28 * seconds + 0.02; }

  std::unique_ptr<Analysis> analyze(std::vector<float> samples) const override {
    require(samples.size() <= kMostSeconds * kRecognitionRate, "the audio is longer than the model takes at once");
    return std::make_unique<StagedAnalysis>([this, samples = std::move(samples)] { return segment(samples); });
  }

 private:
  std::vector<float> segment(std::span<const float> samples) const {
    const int count = static_cast<int>(samples.size());
    const int frames = count < kFrameLength ? 0 : (count - kFrameLength) / kFrameStep + 1;
    std::vector<float> values(frames * kClasses);
    const float peak = peakOf(samples);
    if (peak <= kSilence || frames == 0) {
      for (int frame = 0; frame < frames; ++frame) values[frame * kClasses] = 1;
      return values;
    }
    Tensor x = listen(standardized(samples, gainIfFaint(peak)));
    for (const Lstm& lstm : lstms_) x = lstm.apply(x);
    for (const Filter& layer : hidden_) x = ops_.convolveFused(x, layer, {.after = {Activation::kLeakyRelu, kSlope}});
    values = ops_.download(ops_.convolveFused(x, classifier_, {.after = {Activation::kExp}}));
    for (auto row = values.begin(); row != values.end(); row += kClasses) {
      const float sum = std::accumulate(row, row + kClasses, 0.f);
      std::for_each(row, row + kClasses, [sum](float& value) { value /= sum; });
    }
    return values;
  }

  // SincNet: three rounds of convolution, pooling and instance normalisation.
  Tensor listen(const Tensor& signal) const {
    const Pointwise magnitude{Activation::kLeakyRelu, -1};
    Tensor x = pool(ops_.convolveFused(signal, bands_, {.after = magnitude}));
    for (size_t index = 0; index < convolutions_.size(); ++index) {
      x = ops_.convolveFused(x, convolutions_[index], {.before = activation(x, norms_[index])});
      x = pool(x.sliceRows({0, x.rows() / kPool * kPool}).reshaped(kPool * kChannels));
    }
    return ops_.pointwise(x, activation(x, norms_.back()));
  }

  Tensor standardized(std::span<const float> samples, float gain) const {
    const double count = static_cast<double>(samples.size());
    const double mean = std::reduce(samples.begin(), samples.end(), 0.0) / count;
    const double power = std::transform_reduce(samples.begin(), samples.end(), samples.begin(), 0.0) / count;
    const float scale = signalGain_ / std::sqrt(power - mean * mean + kEpsilon / (gain * gain));
    const float shift = signalBias_ - mean * scale;
    const size_t pooled = ((samples.size() - kBandTaps) / kBandStride + 1) / kPool;
    std::vector<float> rows((pooled + kBandShape.taps - 1) * kRowSamples);
    std::ranges::transform(samples.first(std::min(samples.size(), rows.size())), rows.begin(),
                           [=](float sample) { return sample * scale + shift; });
    return ops_.upload(rows, kRowSamples);
  }

  Tensor pool(const Tensor& x) const {
    const Tensor two = ops_.combine(x.part(0, kPool), Combination::kLarger, x.part(1, kPool));
    return ops_.combine(two, Combination::kLarger, x.part(2, kPool));
  }

  Pointwise activation(const Tensor& x, const LayerNorm& norm) const {
    Pointwise function = ops_.standardize(ops_.summarize(x), norm.gain, norm.bias, norm.epsilon);
    function.activation = Activation::kLeakyRelu;
    function.constant = kSlope;
    return function;
  }

  Ops& ops_;
  float signalGain_, signalBias_;
  Filter bands_;
  std::array<LayerNorm, 3> norms_;
  std::array<Filter, 2> convolutions_;
  std::vector<Lstm> lstms_;
  std::array<Filter, 2> hidden_;
  Filter classifier_;
};

}  // namespace

std::unique_ptr<Analyzer> load(Ops& ops, const LoadSettings& settings) {
  Loader loader(ops, settings, "onnx/model.onnx", kRevision);
  return std::make_unique<Segmenter>(loader);
}

}  // namespace syrinx::pyannote
