#pragma once

#include <functional>
#include <memory>
#include <vector>

namespace syrinx {

// The least precision that a layer tolerates. A back end uses that, or the next wider one that it is fast at.
// Int16 is for filters whose input is of one scale across its channels. It is finer than half, but a row's result
// depends on the rows that come with it. Half-or-int16 is for a filter that tolerates both, and takes the faster.
enum class Arithmetic { kFp32, kHalf, kInt8, kInt16, kHalfOrInt16 };

// A convolution along the rows. With one tap it is a linear layer.
struct FilterShape {
  int inputs = 0;
  int outputs = 0;
  int taps = 1;
  int dilation = 1;
  int stride = 1;
  // Rows of zeros before and after each sequence. The default keeps the length.
  int padding = (taps - 1) * dilation / 2;

  // The input rows that one output row sees.
  int extent() const { return (taps - 1) * dilation + 1; }
  int outputRows(int inputRows) const {
    const int slack = inputRows + 2 * padding - extent();
    return slack < 0 ? 0 : slack / stride + 1;
  }
};

// What calibration saw in one input channel.
struct ChannelRange {
  float low = 0;
  float high = 0;
  float mean = 0;
};

struct FilterWeights {
  std::vector<float> weights;    // outputs × inputs × taps
  std::vector<float> bias = {};  // One for each output, or none.
  // One for each input. Int8 needs them for several taps; a linear layer scales each row by its own range.
  std::vector<ChannelRange> ranges = {};
};

// Called only when the packed form is not in the cache.
using FilterSource = std::function<FilterWeights()>;

// Weights in a back end's own layout.
class PackedFilter {
 public:
  explicit PackedFilter(const FilterShape& shape) : shape(shape) {}
  virtual ~PackedFilter() = default;

  const FilterShape shape;
};

using Filter = std::shared_ptr<const PackedFilter>;

}  // namespace syrinx
