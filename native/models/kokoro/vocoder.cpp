#include "models/kokoro/vocoder.h"

#include <algorithm>

#include "models/vocoding.h"

namespace syrinx::kokoro {
namespace {

constexpr int kUnitsPerBlock = 6;
constexpr int kBlocksPerStage = 3;
constexpr int kRowsPerFrame = kSamplesPerFrame / kHop;
constexpr int kOverlap = kWindow / kHop;
constexpr int kSpectrum = 2 * kPaddedBins;
constexpr Arithmetic kArithmetic = Arithmetic::kHalf;

const std::string kNode = "/decoder/decoder/generator/";
const std::string kModule = "decoder.decoder.generator.";

// From groups of 2 · kBins runs of `length` values, to groups of 2 · kPaddedBins.
std::vector<float> padBins(const std::vector<float>& values, int length) {
  std::vector<float> padded;
  for (size_t first = 0; first < values.size(); first += kBins * length) {
    append(padded, std::span(values).subspan(first, kBins * length));
    padded.resize(padded.size() + (kPaddedBins - kBins) * length);
  }
  return padded;
}

Filter loadUpsampling(Loader& loader, int stage, int inputs, int factor, float gain) {
  const std::string node = kNode + "ups." + std::to_string(stage) + "/ConvTranspose";
  const int outputs = inputs / 2;
  return loader.filter(
      node, {.inputs = inputs, .outputs = factor * outputs, .taps = 2, .padding = 1}, kArithmetic, [&] {
        FilterWeights plain =
            interleave(loader.read(node + ":1", {inputs, outputs, 2 * factor}), inputs, outputs, factor, gain);
        for (int phase = 0; phase < factor; ++phase) append(plain.bias, loader.read(node + ":2", {outputs}));
        return plain;
      });
}

Filter loadExciting(Loader& loader, int stage, const FilterShape& shape) {
  const std::string node = kNode + "noise_convs." + std::to_string(stage);
  return loader.filter(node, shape, kArithmetic, [&] {
    const FilterWeights published = readConvolution(loader, node, {2 * kBins, shape.outputs, shape.taps});
    return FilterWeights{padBins(published.weights, shape.taps), published.bias};
  });
}

}  // namespace

// One window. Each layer is asked for the rows that the next one needs, and asks in turn for what it needs itself.
// Rows beside a window's edge come out wrong and are dropped; at the sentence's ends the zero padding is right.
class Vocoder::Rendering {
 public:
  Rendering(const Vocoder& vocoder, const Input& input, const Activations& activations, Tensor firstStage = {})
      : vocoder_(vocoder),
        ops_(vocoder.ops_),
        input_(input),
        activations_(activations),
        firstStage_(std::move(firstStage)) {}

  void advance(FirstStage& stage) {
    if (stage.input) return addBlock(0, stage.blocks++, {stage.input, 0}, extent(0), stage.output);
    stage.input = stageInput(0, extent(0)).x;
  }

  void survey() {
    // Many short excerpts do far better than a few long ones, and their joins do no harm. The signal has a pattern
    // that repeats with each frame, so their spacing is a golden section of a frame away from a whole number.
    constexpr int kExcerptRows = 30, kExcerptsAtOnce = 50, kLongestWhole = 160 * kRowsPerFrame;
    const Stage& weights = vocoder_.stages_[1];
    const int length = extent(1).size();
    const int spacing = length <= kLongestWhole ? kExcerptRows : length <= 3 * kLongestWhole ? 97 : 157;
    std::vector<Tensor> upsampled, excited;
    // The last row is left out, so that no part is that row alone.
    for (int first = 0; first < length - 1; first += kExcerptsAtOnce * spacing) {
      const Span rows = Span{first, first + kExcerptsAtOnce * spacing}.within(extent(1));
      std::vector<int> kept;
      for (int row = 0; row < rows.size(); ++row) {
        if (row % spacing < kExcerptRows) kept.push_back(row);
      }
      upsampled.push_back(ops_.gather(upsampleMirrored(rows), kept));
      const Tensor spectrum = vocoder_.excitation_.spectrum(input_.track, rows);
      excited.push_back(ops_.convolve(ops_.gather(spectrum, kept), weights.excite));
    }
    const Tensor source = ops_.joinSequences(excited);
    const Span all{0, source.rows()};
    const Tensor x = ops_.combine(ops_.joinSequences(upsampled).sliceRows(all), Combination::kAdd,
                                  block(weights.firstUnit, {source.sliceRows(all), 0}, all));
    for (int which = 0; which < kBlocksPerStage; ++which) block(firstUnitOf(1, which), {x, 0}, all);
  }

  std::vector<float> samples(Span frames) {
    const Span hops{frames.begin * kRowsPerFrame, frames.end * kRowsPerFrame};
    const Span rows = hops.widened(kOverlap / 2 + vocoder_.toSpectrum_->shape.padding).within(extent(1));
    const Tensor spectrum =
        ops_.convolveFused(stage(1, rows), vocoder_.toSpectrum_, {.before = {Activation::kLeakyRelu, 0.01f}});
    const Tensor magnitude = ops_.pointwise(spectrum.part(0, 2), {Activation::kExp});
    const Tensor angle = ops_.pointwise(spectrum.part(1, 2), {Activation::kSin});
    const auto component = [&](Activation wave) {
      return ops_.combine(magnitude, Combination::kMultiply, ops_.pointwise(angle, {wave}));
    };
    const Tensor complex = ops_.joinChannels({component(Activation::kCos), component(Activation::kSin)});
    return ops_.download(Patch{ops_.convolve(complex, vocoder_.toSamples_), rows.begin - kOverlap / 2}.rows(hops));
  }

 private:
  // The second stage has a row for each frame of an STFT, and so one more than it has hops.
  Span extent(int stage) const {
    const int frames = input_.frames.rows();
    return {0, stage == 0 ? frames * vocoder_.stages_[0].factor : frames * kRowsPerFrame + 1};
  }

  // How far the units from this one to the end of its block see.
  int reach(int unit) const {
    int rows = 0;
    do rows += vocoder_.units_[unit].filter->shape.padding;
    while (++unit % kUnitsPerBlock != 0);
    return rows;
  }

  // The sum of the stage's three blocks. The next filter's weights divide it by three.
  Tensor stage(int index, Span wanted) {
    if (index == 0 && firstStage_) return firstStage_.sliceRows(wanted);
    const Patch x = stageInput(index, wanted);
    Tensor sum;
    for (int which = 0; which < kBlocksPerStage; ++which) addBlock(index, which, x, wanted, sum);
    return sum;
  }

  int firstUnitOf(int stage, int block) const {
    return vocoder_.stages_[stage].firstUnit + (block + 1) * kUnitsPerBlock;
  }

  Patch stageInput(int index, Span wanted) {
    const Span rows = wanted.widened(reach(firstUnitOf(index, kBlocksPerStage - 1))).within(extent(index));
    const Tensor upsampled = index == 0 ? upsample(0, rows) : upsampleMirrored(rows);
    return {ops_.combine(upsampled, Combination::kAdd, excite(index, rows)), rows.begin};
  }

  void addBlock(int index, int which, const Patch& x, Span wanted, Tensor& sum) {
    const Tensor y = block(firstUnitOf(index, which), x, wanted);
    sum = sum ? ops_.combine(sum, Combination::kAdd, y) : y;
  }

  Tensor upsample(int index, Span wanted) {
    const Stage& weights = vocoder_.stages_[index];
    const int factor = weights.factor, offset = factor / 2;
    Span rows{(wanted.begin + offset) / factor - 1, (wanted.end - 1 + offset) / factor + 1};
    rows = rows.within(index == 0 ? Span{0, input_.frames.rows()} : extent(0));
    const Tensor x = index == 0 ? input_.frames.sliceRows(rows) : stage(0, rows);
    const Tensor y = ops_.convolveFused(x, weights.upsample, {.before = {Activation::kLeakyRelu, 0.1f}});
    return Patch{y.reshaped(y.channels() / factor), rows.begin * factor - offset}.rows(wanted);
  }

  // The second stage's extra row comes first, and mirrors the signal.
  Tensor upsampleMirrored(Span wanted) {
    const Tensor x = upsample(1, {std::max(wanted.begin - 1, 0), wanted.end - 1});
    return wanted.begin > 0 ? x : ops_.joinSequences({x.sliceRow(1), x}).sliceRows({0, wanted.end});
  }

  Tensor excite(int index, Span wanted) {
    const Stage& weights = vocoder_.stages_[index];
    const int stride = weights.excite->shape.stride;
    const Span rows = wanted.widened(reach(weights.firstUnit) + 1).within(extent(index));
    const Span fine = Span{rows.begin * stride, rows.end * stride + (stride > 1)}.within(extent(1));
    // The first stage comes first and sees further, so its spectrum also serves the second.
    if (!spectrum_.x) spectrum_ = {vocoder_.excitation_.spectrum(input_.track, fine), fine.begin};
    return block(weights.firstUnit, {ops_.convolve(spectrum_.rows(fine), weights.excite), rows.begin}, wanted);
  }

  Tensor block(int firstUnit, Patch x, Span wanted) {
    for (int unit = firstUnit; unit < firstUnit + kUnitsPerBlock; unit += 2) {
      x = x.near(wanted.widened(reach(unit)));
      const Patch hidden = Patch{apply(unit, x.x, {}), x.begin}.near(wanted.widened(reach(unit + 1)));
      x = {apply(unit + 1, hidden.x, x.rows(hidden.span())), hidden.begin};
    }
    return x.rows(wanted);
  }

  Tensor apply(int unit, const Tensor& x, const Tensor& residual) {
    return ops_.convolveFused(x, vocoder_.units_[unit].filter, {.before = activations_(unit, x), .residual = residual});
  }

  const Vocoder& vocoder_;
  Ops& ops_;
  const Input& input_;
  const Activations& activations_;
  const Tensor firstStage_;
  Patch spectrum_ = {};
};

Vocoder::Vocoder(Loader& loader, const Ranges* ranges) : ops_(loader.ops()), excitation_(loader) {
  constexpr float kAverage = 1.f / kBlocksPerStage;
  constexpr int kLast = kChannels / 4;
  stages_.push_back(
      {10, 0, loadUpsampling(loader, 0, kChannels, 10, 1),
       loadExciting(loader, 0, {.inputs = kSpectrum, .outputs = 2 * kLast, .taps = 12, .stride = 6, .padding = 3})});
  stages_.push_back({6, kFirstStageUnits, loadUpsampling(loader, 1, 2 * kLast, 6, kAverage),
                     loadExciting(loader, 1, {kSpectrum, kLast})});
  for (int stage = 0, block = 0; stage < 2; ++stage) {
    loadBlock(loader, "noise_res." + std::to_string(stage), stage == 0 ? 7 : 11, ranges);
    for (const int taps : {3, 7, 11}) loadBlock(loader, "resblocks." + std::to_string(block++), taps, ranges);
  }
  toSpectrum_ = loader.filter(kNode + "conv_post", {kLast, kSpectrum, 7}, kArithmetic, [&] {
    FilterWeights published = readConvolution(loader, kNode + "conv_post", {kLast, 2 * kBins, 7});
    for (float& weight : published.weights) weight *= kAverage;
    return FilterWeights{padBins(published.weights, kLast * 7), padBins(published.bias, 1)};
  });
  const FilterShape overlapAdd{.inputs = kSpectrum, .outputs = kHop, .taps = kOverlap, .padding = kOverlap - 1};
  toSamples_ = loader.filter("inverse-stft", overlapAdd, Arithmetic::kFp32, [&] {
    const auto basis = loader.read(kModule + "stft.istft.stft.inverse_basis", {2 * kBins, kWindow});
    // The export leaves out the division by the windows' summed squares, and so clips in the louder voices.
    constexpr float kSummedSquares = 1.5f;
    return interleave(padBins(basis, kWindow), kSpectrum, 1, kHop, kOverlap / kSummedSquares);
  });
}

void Vocoder::loadBlock(Loader& loader, const std::string& name, int taps, const Ranges* ranges) {
  for (int index = 0; index < kUnitsPerBlock; ++index) {
    const int unit = static_cast<int>(units_.size()), pair = index / 2;
    const int channels = firstChannelOf(unit + 1) - firstChannelOf(unit);
    const bool second = index % 2;
    const std::string suffix = (second ? "2." : "1.") + std::to_string(pair), node = kNode + name + "/convs" + suffix;
    const FilterShape shape{channels, channels, taps, second ? 1 : 2 * pair + 1};
    const auto readWithRanges = [&] {
      FilterWeights weights = readConvolution(loader, node, shape);
      weights.ranges = ranges->of(unit);
      return weights;
    };
    const Filter filter = ranges
                              ? loader.filter(node + ".int8", shape, Arithmetic::kInt8, readWithRanges, ranges->version)
                              : loadConvolution(loader, node, shape, Arithmetic::kHalfOrInt16);
    std::vector<float> alpha = loader.read(kModule + name + ".alpha" + suffix, {channels});
    for (int channel = 0; channel < channels; ++channel) alpha.push_back(1 / alpha[channel]);
    units_.push_back({{loader, kModule + name + ".adain" + suffix, channels}, ops_.upload(alpha, channels), filter});
  }
}

Pointwise Vocoder::activation(int unit, const Tensor& style, const Tensor& statistics) const {
  Pointwise function = units_[unit].norm.acrossTime(style, statistics);
  function.activation = Activation::kSnake;
  function.alpha = units_[unit].alpha;
  return function;
}

bool Vocoder::FirstStage::complete() const { return blocks == kBlocksPerStage; }

void Vocoder::advance(FirstStage& stage, const Input& input, const Activations& activations) const {
  Rendering(*this, input, activations).advance(stage);
}

void Vocoder::survey(const Input& input, const Activations& activations, const Tensor& firstStage) const {
  Rendering(*this, input, activations, firstStage).survey();
}

std::vector<float> Vocoder::render(const Input& input, Span frames, const Activations& activations,
                                   const Tensor& firstStage) const {
  return Rendering(*this, input, activations, firstStage).samples(frames);
}

}  // namespace syrinx::kokoro
