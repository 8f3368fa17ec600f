#include "models/gtcrn/dual_path.h"

namespace syrinx::gtcrn {
namespace {

constexpr int kHalf = kChannels / 2;
constexpr int kFrameValues = kNarrowBands * kChannels;

// Node numbers are those of the first path. The second's are all this much higher.
int numberIn(int index, int number) { return number + 177 * index; }

// The backward GRUs run forward over a reversed copy of the frame, which follows the frame in the channels.
Grus loadAcrossBands(Loader& loader, int index) {
  const int low = numberIn(index, 700), high = numberIn(index, 706);
  return {loader, {{low, 0, 0}, {low, kChannels, 1}, {high, kHalf, 0}, {high, kChannels + kHalf, 1}}, 2 * kChannels};
}

LayerNorm loadNorm(const Loader& loader, const std::string& name) {
  const auto read = [&](const std::string& part) {
    return loader.ops().upload(loader.read(name + part, {kNarrowBands, kChannels}), kFrameValues);
  };
  return {read(".weight"), read(".bias"), 1e-8f};
}

}  // namespace

DualPath::DualPath(Loader& loader, int index)
    : ops_(loader.ops()),
      acrossBands_(loadAcrossBands(loader, index)),
      alongTime_(loader, {{numberIn(index, 780), 0}, {numberIn(index, 784), kHalf}}, kChannels) {
  const std::string module = "dpgrnn" + std::to_string(index + 1);
  const auto readMatrix = [&](int number) {
    return loader.read(node("MatMul", numberIn(index, number)) + ":1", {kChannels, kChannels});
  };
  const std::vector<float> band = readMatrix(712), time = readMatrix(789);
  const auto bandWeight = [&](int output, int input, int) {
    const bool backward = input / (kHalf / 2) % 2 == 1, reversed = input >= kChannels;
    return backward == reversed ? band[input % kChannels * kChannels + output] : 0;
  };
  const auto timeWeight = [&](int output, int input, int) { return time[input * kChannels + output]; };
  bandProjection_ =
      makeFilter(ops_, {2 * kChannels, kChannels}, bandWeight, loader.read(module + ".intra_fc.bias", {kChannels}));
  timeProjection_ =
      makeFilter(ops_, {kChannels, kChannels}, timeWeight, loader.read(module + ".inter_fc.bias", {kChannels}));
  bandNorm_ = loadNorm(loader, module + ".intra_ln");
  timeNorm_ = loadNorm(loader, module + ".inter_ln");
}

Tensor DualPath::apply(const Tensor& x) const {
  const int frames = x.rows() / kNarrowBands;
  std::vector<int> reversed(x.rows()), byBand(x.rows()), byFrame(x.rows());
  for (int row = 0; row < x.rows(); ++row) {
    const int frame = row / kNarrowBands, band = row % kNarrowBands;
    reversed[row] = (frame + 1) * kNarrowBands - 1 - band;
    byFrame[row] = band * frames + frame;
    byBand[byFrame[row]] = row;
  }
  const auto bothWays = [&](const Tensor& y) { return ops_.joinChannels({y, ops_.gather(y, reversed)}); };
  const Tensor across = acrossBands_.apply(inFrames(bothWays(x), kNarrowBands));
  const Tensor middle = addNormalized(x, ops_.convolve(bothWays(across), bandProjection_), bandNorm_);
  const Tensor along = alongTime_.apply(inFrames(ops_.gather(middle, byBand), frames));
  return addNormalized(middle, ops_.convolve(ops_.gather(along, byFrame), timeProjection_), timeNorm_);
}

Tensor DualPath::addNormalized(const Tensor& x, const Tensor& y, const LayerNorm& norm) const {
  return ops_.combine(x, Combination::kAdd, ops_.layerNorm(y.reshaped(kFrameValues), norm).reshaped(kChannels));
}

}  // namespace syrinx::gtcrn
