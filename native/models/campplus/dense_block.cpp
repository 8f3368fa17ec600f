#include "models/campplus/dense_block.h"

#include "models/batch_norm.h"

namespace syrinx::campplus {
namespace {

constexpr int kGrowth = 32, kBottleneck = 128, kSqueezed = 64, kTaps = 3;
constexpr int kSegmentFrames = 100;
const Pointwise kRelu{Activation::kLeakyRelu};

FilterWeights readUnbiased(const Loader& loader, const std::string& name, const FilterShape& shape) {
  return {loader.read(name + ".weight", {shape.outputs, shape.inputs, shape.taps})};
}

Filter loadUnbiased(Loader& loader, const std::string& name, const FilterShape& shape, Arithmetic arithmetic) {
  return loader.filter(name, shape, arithmetic, [&] { return readUnbiased(loader, name, shape); });
}

}  // namespace

DenseBlock::DenseBlock(Loader& loader, int number, int inputs, Layout layout) : ops_(loader.ops()) {
  int channels = inputs;
  for (int index = 1; index <= layout.layers; ++index, channels += kGrowth) {
    const std::string name = "xvector.block" + std::to_string(number) + ".tdnnd" + std::to_string(index) + ".";
    const FilterShape narrowing{channels, kBottleneck};
    const auto readNarrowing = [&] {
      const BatchNorm norm(loader, name + "nonlinear2.batchnorm", kBottleneck);
      return norm.after(readUnbiased(loader, name + "linear1", narrowing));
    };
    layers_.push_back({
        BatchNorm(loader, name + "nonlinear1.batchnorm", channels).rectified(ops_),
        loader.filter(name + "linear1", narrowing, Arithmetic::kInt8, readNarrowing),
        loadUnbiased(loader, name + "cam_layer.linear_local", {kBottleneck, kGrowth, kTaps, layout.dilation},
                     Arithmetic::kHalf),
        loader.filter(name + "cam_layer.linear1", {kBottleneck, kSqueezed}, Arithmetic::kFp32),
        loader.filter(name + "cam_layer.linear2", {kSqueezed, kGrowth}, Arithmetic::kFp32),
    });
  }
  const std::string name = "xvector.transit" + std::to_string(number) + ".";
  transitNorm_ = BatchNorm(loader, name + "nonlinear.batchnorm", channels).rectified(ops_);
  transit_ = loadUnbiased(loader, name + "linear", {channels, channels / 2}, Arithmetic::kHalf);
}

Tensor DenseBlock::apply(const Tensor& x) const {
  const Tensor all = ops_.allocate(x.rows(), transit_->shape.inputs);
  ops_.copy(x, all.sliceChannels({0, x.channels()}));
  for (const Layer& layer : layers_) {
    const int channels = layer.bottleneck->shape.inputs;
    grow(layer, all.sliceChannels({0, channels}), all.sliceChannels({channels, channels + kGrowth}));
  }
  return ops_.convolveFused(all, transit_, {.before = transitNorm_});
}

// The new channels are gated by their context: the mean of the utterance plus that of the segment.
void DenseBlock::grow(const Layer& layer, const Tensor& x, const Tensor& added) const {
  const Tensor hidden = ops_.convolveFused(x, layer.bottleneck, {.before = layer.norm, .after = kRelu});
  const Tensor local = ops_.convolve(hidden, layer.local);
  const Tensor overall = ops_.summarize(hidden).sliceRow(kMean);
  for (int begin = 0; begin < x.rows(); begin += kSegmentFrames) {
    const Span segment = Span{0, kSegmentFrames}.shifted(begin).within({0, x.rows()});
    const Tensor mean =
        segment.size() == x.rows() ? overall : ops_.summarize(hidden.sliceRows(segment)).sliceRow(kMean);
    const Tensor squeezed = ops_.convolveFused(mean, layer.squeeze, {.before = {.shift = overall}, .after = kRelu});
    const Tensor gate = ops_.convolveFused(squeezed, layer.gate, {.after = {Activation::kSigmoid}});
    ops_.copy(ops_.pointwise(local.sliceRows(segment), {.scale = gate}), added.sliceRows(segment));
  }
}

}  // namespace syrinx::campplus
