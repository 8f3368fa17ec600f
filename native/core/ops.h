#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/filter.h"
#include "core/functions.h"
#include "core/tensor.h"
#include "core/weight_cache.h"

namespace syrinx {

// activation(x · scale + shift). The tensors have one row, and each may be absent.
struct Pointwise {
  Activation activation = Activation::kNone;
  float constant = 0;
  Tensor scale = {};
  Tensor shift = {};
  Tensor alpha = {};  // Snake's α, and in a second row 1/α.

  bool isIdentity() const { return activation == Activation::kNone && !scale && !shift; }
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

// Shaw's additions to the keys and values that lie near a query. Row r is for those r − reach rows after it. A row is
// as wide as one head, and all heads share it.
struct NearbyPositions {
  Tensor keys;
  Tensor values;

  int reach() const { return keys.rows() / 2; }
};

struct MemoryShape {
  int capacity = 0;  // In rows.
  int channels = 0;
  int heads = 0;

  bool operator==(const MemoryShape&) const = default;
};

// Keys and values kept for later queries, in a back end's own layout.
class AttentionMemory {
 public:
  explicit AttentionMemory(const MemoryShape& shape) : shape(shape) {}
  virtual ~AttentionMemory() = default;

  const MemoryShape shape;
  // The rows that it holds. Lowering it forgets the latest.
  int length = 0;
};

using Memory = std::shared_ptr<AttentionMemory>;

struct Recall {
  // The queries are those of the latest rows remembered, and none sees a row after its own.
  bool causal = false;
  std::span<const int> watchedHeads = {};
};

struct Recalled {
  Tensor mixed;
  // For each query and watched head, the weight of each row of the capacity. Absent when no head is watched.
  Tensor weights;
};

// The likeliest class in a row of logits.
struct Choice {
  int index = 0;
  float probability = 0;
};

struct DeviceDescription {
  std::string instructionSet;
  std::string arithmetic;
  // Changes whenever packed weights would.
  std::string layout;
  // Beyond this many rows, reading the weights is no longer what a product waits for.
  int batchRows = 192;
  // How many times more a step should take on than suits a processor's cache: longer windows, and more searches.
  int breadth = 1;
  // For a device with memory of its own: its name, what the ops hold of that memory now, and the most that they may.
  std::string name = {};
  size_t heldBytes = 0;
  size_t limitBytes = 0;
};

// The op that throws this has changed nothing, and may succeed when there is less other work.
struct OutOfMemory : std::runtime_error {
  using runtime_error::runtime_error;
};

// All that a model may ask of a device. Ops are safe to call from several threads, never write to their inputs unless
// they say so, and treat each sequence of a batch as if it were alone. They throw Cancelled between tiles.
class Ops {
 public:
  virtual ~Ops() = default;

  virtual DeviceDescription describe() const = 0;

  // Within `work` a device may queue the ops that this thread calls. Other threads may use their results afterwards.
  virtual void runStep(const std::function<void()>& work) { work(); }
  // Gives back the memory that is kept for later work.
  virtual void trim() {}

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
  virtual Tensor attendNearby(const Tensor& queries, const Tensor& keys, const Tensor& values,
                              const NearbyPositions& nearby) = 0;

  virtual Memory reserve(const MemoryShape& shape, Arithmetic arithmetic) = 0;
  // Adds each sequence to its own memory.
  virtual void remember(std::span<AttentionMemory* const> memories, const Tensor& keys, const Tensor& values) = 0;
  // Scaled dot-product attention from each sequence of queries to its own memory. The memories have one shape.
  virtual Recalled recall(const Tensor& queries, std::span<const AttentionMemory* const> memories,
                          const Recall& how) = 0;

  // One LSTM step for each row. Gates are in the order input, forget, candidate, output. Updates `cell`.
  virtual Tensor lstmCell(const Tensor& gates, const Tensor& cell) = 0;
  // A bidirectional LSTM. Each row of `gates` holds the input's share of the forward gates, then of the backward ones.
  // `recurrent` is the forward matrix (units × 4·units) above the backward one.
  virtual Tensor recur(const Tensor& gates, const Tensor& recurrent) = 0;
  // A forward GRU. `gates` holds the input's share of the update, reset and candidate gates. The state's share is
  // state · recurrent + bias, and the reset gate scales the candidate's part of that.
  virtual Tensor recurGated(const Tensor& gates, const Tensor& recurrent, const Tensor& bias) = 0;

  virtual Tensor layerNorm(const Tensor& x, const LayerNorm& norm) = 0;
  // Each Statistic of each channel, over one sequence.
  virtual Tensor summarize(const Tensor& x) = 0;
  virtual Tensor pointwise(const Tensor& x, const Pointwise& function) = 0;
  virtual Tensor combine(const Tensor& a, Combination how, const Tensor& b) = 0;
  virtual std::vector<Choice> choose(const Tensor& logits) = 0;

  // Compositions of the primitives above, unless a back end has a faster way.
  virtual Tensor convolveFused(const Tensor& x, const Filter& filter, const Fusion& fusion);
  virtual void copyEach(std::span<const Tensor> from, std::span<const Tensor> to);

  // Uninitialised, with the shape and the sequences of `x`.
  Tensor like(const Tensor& x) { return allocate(x.rows(), x.channels()).withSequencesOf(x); }
  Tensor filled(int rows, int channels, float value);
  Tensor joinChannels(const std::vector<Tensor>& parts);
  // A batch, with each part as one sequence.
  Tensor joinSequences(const std::vector<Tensor>& parts);
  // Instance normalisation, as the scale and shift that give channels with these statistics the wanted gain and bias.
  Pointwise standardize(const Tensor& statistics, const Tensor& gain, const Tensor& bias, float epsilon);
};

}  // namespace syrinx
