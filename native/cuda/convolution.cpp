#include "cuda/convolution.h"

#include "core/shapes.h"

namespace syrinx::cuda {

GpuFilter::GpuFilter(Lane& lane, const FilterShape& shape, bool half, const FilterSource& source,
                     const CacheEntry& cached)
    : PackedFilter(shape), half_(half), inputs_(roundUp(shape.inputs, kSide)), outputs_(roundUp(shape.outputs, kSide)) {
  std::vector<std::byte> packed(biasBytes() + bytesOf(outputs_, shape.taps * inputs_, half));
  cached.fetch(packed, [&] {
    const FilterWeights values = source();
    checkWeights(shape, values);
    std::ranges::fill(packed, std::byte{0});
    half ? pack<_Float16>(values, packed.data()) : pack<float>(values, packed.data());
  });
  block_ = lane.memory().allocateExactly(packed.size());
  lane.memory().hold(block_);
  lane.upload(block_.get(), packed);
  lane.wait();  // Other steps may use a filter before the one that made it has ended.
}

template <typename Element>
void GpuFilter::pack(const FilterWeights& values, std::byte* packed) const {
  std::ranges::copy(values.bias, reinterpret_cast<float*>(packed));
  Element* const weights = reinterpret_cast<Element*>(packed + biasBytes());
  const float largest = half_ ? kLargestHalf : std::numeric_limits<float>::max();
  const float* next = values.weights.data();
  for (size_t output = 0; output < static_cast<size_t>(shape.outputs); ++output) {
    for (int input = 0; input < shape.inputs; ++input) {
      for (int tap = 0; tap < shape.taps; ++tap) {
        weights[(output * shape.taps + tap) * inputs_ + input] =
            static_cast<Element>(std::clamp(*next++, -largest, largest));
      }
    }
  }
}

// The sequences are narrowed into one signal, each between its own zeros, and that is convolved in one call.
void GpuFilter::convolve(Lane& lane, const Tensor& x, const Fusion& fusion, const Tensor& y) const {
  if (y.rows() == 0) return;
  std::vector<int> starts{0};  // Of each sequence's share of the sums.
  for (int index = 0; index < x.sequenceCount(); ++index) {
    starts.push_back(starts.back() + divideUp(x.sequence(index).size() + 2 * shape.padding, shape.stride));
  }
  const int rows = bucketRows(starts.back()), depth = shape.taps * inputs_;
  const ConvolutionShape whole{rows, inputs_, outputs_, shape.taps, shape.dilation, shape.stride};
  const bool byLibrary = half_ && shape.taps > 1 && lane.stream().offers(whole), unfolds = !byLibrary && shape.taps > 1;
  const int signalRows = std::max(whole.inputRows(), rows * shape.stride);
  const auto [signalData, windowData, sumData] =
      lane.scratch(bytesOf(signalRows, inputs_, half_), unfolds ? bytesOf(rows, depth, half_) : 0,
                   bytesOf(rows, outputs_, byLibrary));
  const Matrix signal = dense(signalData, signalRows, inputs_, half_), sums = dense(sumData, rows, outputs_, byLibrary);

  const Matrix input = matrixOf(lane, x), output = matrixOf(lane, y);
  std::vector<Piece> narrowing, finishing;
  for (int index = 0; index < x.sequenceCount(); ++index) {
    const int end = index + 1 == x.sequenceCount() ? signalRows : starts[index + 1] * shape.stride;
    narrowing.push_back(
        {sliceRows(input, x.sequence(index)), sliceRows(signal, {starts[index] * shape.stride, end}), shape.padding});
    const Matrix own = sliceRows(sums, Span{0, y.sequence(index).size()}.shifted(starts[index]));
    finishing.push_back({sliceChannels(own, {0, shape.outputs}), sliceRows(output, y.sequence(index))});
  }

  lane.memory().hold(block_);
  void* const weights = static_cast<std::byte*>(block_.get()) + biasBytes();
  transform(lane, std::move(narrowing),
            {.norm = normOf(lane, fusion.norm), .function = functionOf(lane, fusion.before)});
  if (unfolds) {
    std::vector<Piece> taps;
    for (int tap = 0; tap < shape.taps; ++tap) {
      Matrix seen = sliceRows(signal, Span{0, rows}.shifted(tap * shape.dilation));
      seen.stride *= shape.stride;
      taps.push_back(
          {seen, sliceChannels(dense(windowData, rows, depth, half_), {tap * inputs_, (tap + 1) * inputs_})});
    }
    transform(lane, std::move(taps));
  }
  if (byLibrary) {
    lane.add(Convolution{whole, signalData, weights, sumData});
  } else {
    const Operand windows{unfolds ? windowData : signalData, depth};
    lane.add(Product{windows, {weights, depth}, {sumData, outputs_}, rows, depth, outputs_, 1, half_});
  }
  transform(lane, std::move(finishing),
            {.bias = static_cast<const float*>(block_.get()),
             .function = functionOf(lane, fusion.after),
             .residual = matrixOf(lane, fusion.residual),
             .gain = fusion.gain});
}

}  // namespace syrinx::cuda
