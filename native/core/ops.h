#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/filter.h"
#include "core/tensor.h"
#include "core/weight_cache.h"

namespace syrinx {

enum class Activation {
  kNone,
  kLeakyRelu,  // Its constant is the slope below zero, so 0 makes it ReLU.
  kSilu,
  kGelu,  // The tanh form.
  kSigmoid,
  kTanh,
  kSnake,  // x + sin²(αx) / α
  kExp,
  kLog,          // log(x + constant)
  kInverseRoot,  // 1 / √(x + constant)
  kSin,
  kCos,
};

// activation(x · scale + shift). The tensors have one row, and each may be absent.
struct Pointwise {
  Activation activation = Activation::kNone;
  float constant = 0;
  Tensor scale = {};
  Tensor shift = {};
  Tensor alpha = {};  // Snake's α, and in a second row 1/α.

  bool isIdentity() const { return activation == Activation::kNone && !scale && !shift; }
};

enum class Combination {
  kAdd,
  kSubtract,
  kMultiply,
  kGate,       // a · sigmoid(b)
  kPower,      // |a + ib|²
  kMagnitude,  // |a + ib|
  kAngle,      // arg(a + ib), which is π on the negative real axis
};

struct LayerNorm {
  Tensor gain;
  Tensor bias;
  float epsilon = 1e-5f;
};

// gain · (after(convolve(before(norm(x)))) + residual)
struct Fusion {
  const LayerNorm* norm = nullptr;
  Pointwise before = {};
  Pointwise after = {};
  Tensor residual = {};
  float gain = 1;
};

// Filters each channel by itself, centred and padded with zeros. A row may hold `width` positions of a second axis,
// each with all its channels. An input with one channel at each position feeds every output channel.
struct Depthwise {
  Tensor weights;  // (taps · widthTaps) × channels
  Tensor bias;
  int taps = 1;
  int widthTaps = 1;
  int width = 1;
  int stride = 1;  // On both axes.
};

// Transformer-XL's scores for the distance between a query and a key.
struct RelativePositions {
  Tensor keys;  // channels × (2 · reach + 1). Column c is for a key that lies c − reach rows after the query.
  Tensor contentBias;
  Tensor positionBias;

  int reach() const { return keys.channels() / 2; }
};

// The likeliest class in a row of logits.
struct Choice {
  int index = 0;
  float probability = 0;
};

// The rows of Ops::summarize.
enum Statistic { kMean, kVariance, kLowest, kHighest, kStatisticCount };

struct DeviceDescription {
  std::string instructionSet;
  std::string arithmetic;
  // Changes whenever packed weights would.
  std::string layout;
};

// All that a model may ask of a device. Ops are safe to call from several threads, never write to their inputs unless
// they say so, and treat each sequence of a batch as if it were alone. They throw Cancelled between tiles.
class Ops {
 public:
  virtual ~Ops() = default;

  virtual DeviceDescription describe() const = 0;

  // Uninitialised.
  virtual Tensor allocate(int rows, int channels) = 0;
  virtual Tensor upload(std::span<const float> values, int channels) = 0;
  virtual std::vector<float> download(const Tensor& x) = 0;
  virtual void copy(const Tensor& from, const Tensor& to) = 0;
  virtual Tensor gather(const Tensor& table, std::span<const int> rows) = 0;

  virtual Filter prepare(const FilterShape& shape, Arithmetic arithmetic, const FilterSource& source,
                         const CacheEntry& cached) = 0;
  virtual Tensor convolve(const Tensor& x, const Filter& filter) = 0;
  virtual Tensor depthwise(const Tensor& x, const Depthwise& filter, const Pointwise& after) = 0;

  // Scaled dot-product attention within each sequence. `relative` may be null.
  virtual Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, int heads,
                        const RelativePositions* relative, Arithmetic arithmetic = Arithmetic::kFp32) = 0;

  // One LSTM step for each row. Gates are in the order input, forget, candidate, output. Updates `cell`.
  virtual Tensor lstmCell(const Tensor& gates, const Tensor& cell) = 0;
  // A bidirectional LSTM. Each row of `gates` holds the input's share of the forward gates, then of the backward ones.
  // `recurrent` is the forward matrix (units × 4·units) above the backward one.
  virtual Tensor recur(const Tensor& gates, const Tensor& recurrent) = 0;

  virtual Tensor layerNorm(const Tensor& x, const LayerNorm& norm) = 0;
  // Each Statistic of each channel, over one sequence.
  virtual Tensor summarize(const Tensor& x) = 0;
  virtual Tensor pointwise(const Tensor& x, const Pointwise& function) = 0;
  virtual Tensor combine(const Tensor& a, Combination how, const Tensor& b) = 0;
  virtual std::vector<Choice> choose(const Tensor& logits) = 0;

  // A composition of the primitives above, unless a back end has a faster way.
  virtual Tensor convolveFused(const Tensor& x, const Filter& filter, const Fusion& fusion);

  Tensor filled(int rows, int channels, float value);
  Tensor joinChannels(const std::vector<Tensor>& parts);
  // A batch, with each part as one sequence.
  Tensor joinSequences(const std::vector<Tensor>& parts);
  // Instance normalisation, as the scale and shift that give channels with these statistics the wanted gain and bias.
  Pointwise standardize(const Tensor& statistics, const Tensor& gain, const Tensor& bias, float epsilon);
};

}  // namespace syrinx
