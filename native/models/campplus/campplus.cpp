#include "models/campplus/campplus.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/require.h"
#include "models/batch_norm.h"
#include "models/campplus/dense_block.h"
#include "models/campplus/front_end.h"
#include "models/samples.h"
#include "models/staged_analysis.h"

namespace syrinx::campplus {
namespace {

constexpr int kRevision = 1;
constexpr int kMostSeconds = 10;
constexpr int kDimensions = 192;
constexpr DenseBlock::Layout kLayouts[] = {{12, 1}, {24, 2}, {16, 2}};
// A deviation needs two frames at half the rate.
constexpr size_t kFewestSamples = Features::kWindow + 2 * Features::kHop;

class Embedder final : public Analyzer {
 public:
  explicit Embedder(Loader& loader) : ops_(loader.ops()), features_(ops_), frontEnd_(loader) {
    int channels = FrontEnd::kOutputs;
    for (int number = 1; const DenseBlock::Layout layout : kLayouts) {
      channels = blocks_.emplace_back(loader, number++, channels, layout).outputs();
    }
    norm_ = BatchNorm(loader, "xvector.out_nonlinear.batchnorm", channels).rectified(ops_);
    projection_ = loader.filter("xvector.dense", {2 * channels, kDimensions}, Arithmetic::kFp32, [&] {
      const BatchNorm norm(loader, "xvector.dense.nonlinear.batchnorm", kDimensions, false);
      return norm.after({loader.read("xvector.dense.linear.weight", {kDimensions, 2 * channels})});
    });
  }

  int largestSize() const override { return kMostSeconds; }
  double cost(double seconds) const override { return 1.1 * seconds + 0.3; }

  std::unique_ptr<Analysis> analyze(std::vector<float> samples) const override {
    require(samples.size() <= kMostSeconds * kRecognitionRate, "the audio is longer than the model takes at once");
    return std::make_unique<StagedAnalysis>([this, samples = std::move(samples)] { return embed(samples); });
  }

 private:
  std::vector<float> embed(std::span<const float> samples) const {
    const float peak = peakOf(samples);
    if (peak <= kSilence || samples.size() < kFewestSamples) return std::vector<float>(kDimensions);
    Tensor x = frontEnd_.apply(features_.extract(samples, gainIfFaint(peak)));
    for (const DenseBlock& block : blocks_) x = block.apply(x);
    std::vector<float> values = ops_.download(ops_.convolve(meanAndDeviation(ops_.pointwise(x, norm_)), projection_));
    const float length = std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.f));
    for (float& value : values) value /= length;
    return values;
  }

  Tensor meanAndDeviation(const Tensor& x) const {
    const Tensor statistics = ops_.summarize(x);
    const Tensor unbiasing = ops_.filled(1, x.channels(), x.rows() / (x.rows() - 1.f));
    const Tensor variance = ops_.pointwise(statistics.sliceRow(kVariance), {.scale = unbiasing});
    const Tensor inverseRoot = ops_.pointwise(variance, {Activation::kInverseRoot, 1e-20f});
    return ops_.joinChannels({statistics.sliceRow(kMean), ops_.combine(variance, Combination::kMultiply, inverseRoot)});
  }

  Ops& ops_;
  Features features_;
  FrontEnd frontEnd_;
  std::vector<DenseBlock> blocks_;
  Pointwise norm_;
  Filter projection_;
};

}  // namespace

std::unique_ptr<Analyzer> load(Ops& ops, const LoadSettings& settings) {
  Loader loader(ops, settings, "campplus_cn_en_common.pt", kRevision);
  return std::make_unique<Embedder>(loader);
}

}  // namespace syrinx::campplus
