#include "models/piper/vocoder.h"

#include <algorithm>

namespace syrinx::piper {
namespace {

constexpr Arithmetic kArithmetic = Arithmetic::kInt16;
constexpr int kMostSamplesPerFrame = 1024;
// The last filter has one output. It makes this many samples at once, so as to fill a vector.
constexpr int kOutputRun = 16;

const Pointwise kLeaky{Activation::kLeakyRelu, 0.1f};

double operationsOf(const Filter& filter) {
  return 2.0 * filter->shape.inputs * filter->shape.outputs * filter->shape.taps;
}

bool hasBlock(const Export& file, int index) {
  const std::string module = numbered("dec.resblocks", index);
  return file.has(module + ".convs.0") || file.has(module + ".convs1.0");
}

}  // namespace

Vocoder::Vocoder(const Export& file)
    : ops_(file.ops()), input_(file.filter("dec.conv_pre", kArithmetic)), conditioning_(file.conditioning("dec.cond")) {
  int stages = 0, blocks = 0;
  while (file.has(numbered("dec.ups", stages))) ++stages;
  while (hasBlock(file, blocks)) ++blocks;
  if (stages == 0 || blocks == 0 || blocks % stages != 0) file.refuse("the vocoder is not a HiFi-GAN");
  // A stage is the mean of its blocks. We add them, and the next filter's weights do the division.
  const float mean = static_cast<float>(stages) / blocks;
  for (int index = 0; index < stages; ++index) loadStage(file, blocks / stages, index == 0 ? 1 : mean);
  if (samplesPerFrame() % kOutputRun != 0) file.refuse("the vocoder's frames have an unusual length");
  output_ = loadOutput(file, mean);
}

void Vocoder::loadStage(const Export& file, int blocks, float gain) {
  const int index = static_cast<int>(stages_.size());
  const std::string module = numbered("dec.ups", index);
  const FilterShape published = file.shapeOf(module);
  const int factor = published.stride, taps = published.taps / factor, rowsBefore = index ? samplesPerFrame() : 1;
  if (rowsBefore * factor > kMostSamplesPerFrame) file.refuse("the vocoder's frames are too long");
  const FilterShape shape{
      .inputs = published.inputs, .outputs = factor * published.outputs, .taps = taps, .padding = taps - 1};
  const auto interleaved = [&] {
    const FilterWeights transposed = file.read(module);
    FilterWeights plain = interleave(transposed.weights, published.inputs, published.outputs, factor, gain);
    for (int phase = 0; phase < factor; ++phase) append(plain.bias, transposed.bias);
    return plain;
  };
  Stage stage{factor, rowsBefore * factor, file.loader().filter(module, shape, kArithmetic, interleaved)};
  operations_ += rowsBefore * operationsOf(stage.upsample);
  for (int at = 0; at < blocks; ++at) {
    const Block& block = stage.blocks.emplace_back(loadBlock(file, numbered("dec.resblocks", index * blocks + at)));
    stage.reach = std::max(stage.reach, block.reach);
    for (const std::vector<Filter>& unit : block.units) {
      for (const Filter& filter : unit) operations_ += stage.rowsPerFrame * operationsOf(filter);
    }
  }
  stages_.push_back(std::move(stage));
}

Vocoder::Block Vocoder::loadBlock(const Export& file, const std::string& module) {
  const auto lists = file.has(module + ".convs.0") ? std::vector{".convs"} : std::vector{".convs1", ".convs2"};
  Block block;
  for (int index = 0; file.has(numbered(module + lists[0], index)); ++index) {
    std::vector<Filter>& unit = block.units.emplace_back();
    for (const char* list : lists) {
      block.reach += unit.emplace_back(file.filter(numbered(module + list, index), kArithmetic))->shape.padding;
    }
  }
  return block;
}

Filter Vocoder::loadOutput(const Export& file, float gain) {
  const FilterShape one = file.shapeOf("dec.conv_post");
  if (one.outputs != 1 || one.dilation != 1 || one.padding > kOutputRun) file.refuse("the vocoder does not make audio");
  const FilterShape run{one.inputs, kOutputRun, one.taps + kOutputRun - 1, 1, kOutputRun, one.padding};
  return file.loader().filter("dec.conv_post", run, Arithmetic::kFp32, [&] {
    const FilterWeights published = file.read("dec.conv_post");
    FilterWeights staggered{std::vector<float>(run.outputs * run.inputs * run.taps)};
    for (int output = 0; output < kOutputRun; ++output) {
      append(staggered.bias, published.bias);
      for (int at = 0; at < one.inputs * one.taps; ++at) {
        const int row = output * run.inputs + at / one.taps;
        staggered.weights[row * run.taps + output + at % one.taps] = gain * published.weights[at];
      }
    }
    return staggered;
  });
}

Tensor Vocoder::begin(const Tensor& latents, const Tensor& speaker) const {
  return conditioned(ops_, ops_.convolve(latents, input_), conditioning_, speaker);
}

// Each layer is asked for the rows that the next one needs, and asks in turn for what it needs itself. Rows beside a
// window's edge come out wrong and are dropped; at the utterance's ends the zero padding is right.
std::vector<float> Vocoder::render(const Tensor& frames, Span window) const {
  const int last = static_cast<int>(stages_.size()) - 1;
  const Span samples{window.begin * samplesPerFrame(), window.end * samplesPerFrame()};
  const Span rows = samples.widened(kOutputRun).within(extent(frames, last));
  const Tensor runs = ops_.convolveFused(renderStage(frames, last, rows), output_,
                                         {.before = {Activation::kLeakyRelu, 0.01f}, .after = {Activation::kTanh}});
  const Patch all{runs, rows.begin / kOutputRun};
  return ops_.download(all.rows({samples.begin / kOutputRun, samples.end / kOutputRun}));
}

Tensor Vocoder::renderStage(const Tensor& frames, int index, Span wanted) const {
  const Stage& stage = stages_[index];
  const Patch x = upsample(frames, index, wanted.widened(stage.reach).within(extent(frames, index)));
  Tensor sum;
  for (const Block& block : stage.blocks) {
    const Tensor y = renderBlock(block, x, wanted);
    sum = sum ? ops_.combine(sum, Combination::kAdd, y) : y;
  }
  return sum;
}

Patch Vocoder::upsample(const Tensor& frames, int index, Span wanted) const {
  const Stage& stage = stages_[index];
  const int factor = stage.factor, earlier = stage.upsample->shape.padding, offset = earlier * factor / 2;
  Span rows{(wanted.begin + offset) / factor - earlier, (wanted.end - 1 + offset) / factor + 1};
  rows = rows.within(index == 0 ? Span{0, frames.rows()} : extent(frames, index - 1));
  const Tensor x = index == 0 ? frames.sliceRows(rows) : renderStage(frames, index - 1, rows);
  const Tensor y = ops_.convolveFused(x, stage.upsample, {.before = kLeaky});
  return Patch{y.reshaped(y.channels() / factor), rows.begin * factor - offset}.near(wanted);
}

Tensor Vocoder::renderBlock(const Block& block, Patch x, Span wanted) const {
  int reach = block.reach;
  for (const std::vector<Filter>& unit : block.units) {
    Patch y = x;
    for (const Filter& filter : unit) {
      y = y.near(wanted.widened(reach));
      const Tensor residual = filter == unit.back() ? x.rows(y.span()) : Tensor();
      y.x = ops_.convolveFused(y.x, filter, {.before = kLeaky, .residual = residual});
      reach -= filter->shape.padding;
    }
    x = y;
  }
  return x.rows(wanted);
}

}  // namespace syrinx::piper
