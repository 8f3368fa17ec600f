#include "cpu/cpu_ops.h"

#include "core/shapes.h"
#include "cpu/attention.h"
#include "cpu/convolution.h"
#include "cpu/depthwise.h"
#include "cpu/int16_filter.h"
#include "cpu/kernels/kernels.h"
#include "cpu/memory.h"
#include "cpu/processor.h"
#include "cpu/rows.h"

namespace syrinx {
namespace cpu {
namespace {

// Rises with any change to what a filter's pack() writes.
constexpr int kPackingVersion = 2;

bool attendsInHalf(Arithmetic tolerated) { return tolerated != Arithmetic::kFp32 && Processor::get().fastHalf; }

class CpuOps final : public Ops {
 public:
  explicit CpuOps(ThreadPool& pool) : pool_(pool) {}

  DeviceDescription describe() const override {
    const Processor& processor = Processor::get();
    return {processor.instructionSet,
            std::string(processor.fastInt8 ? "int8, " : "") + (kernels_.multiplyInt16 ? "int16, " : "") +
                (processor.fastHalf ? "bf16, " : "") + "fp32",
            "oneDNN " + dnnlVersion() + ", packing " + std::to_string(kPackingVersion)};
  }

  Tensor allocate(int rows, int channels) override {
    checkSize(rows, channels);
    return {allocateWorking(sizeof(float) * rows * channels), rows, channels};
  }

  Tensor upload(std::span<const float> values, int channels) override {
    const Tensor y = uploadOutput(*this, values, channels);
    std::ranges::copy(values, y.row(0));
    return y;
  }

  std::vector<float> download(const Tensor& x) override {
    std::vector<float> values;
    values.reserve(static_cast<size_t>(x.rows()) * x.channels());
    for (int row = 0; row < x.rows(); ++row) values.insert(values.end(), x.row(row), x.row(row) + x.channels());
    return values;
  }

  void copy(const Tensor& from, const Tensor& to) override {
    checkAlike(from, to);
    byRows(from, [&](Span rows) { kernels_.pointwise(Block::of(from, rows), {}, Block::of(to, rows)); });
  }

  Tensor gather(const Tensor& table, std::span<const int> rows) override {
    const Tensor y = gatherOutput(*this, table, rows);
    for (int next = 0; const int row : rows) std::copy_n(table.row(row), table.channels(), y.row(next++));
    return y;
  }

  Filter prepare(const FilterShape& shape, Arithmetic arithmetic, const FilterSource& source,
                 const CacheEntry& cached) override {
    checkFilter(shape);
    const auto packed = [&](const auto& filter) -> Filter {
      cached.fetch(filter->bytes(), [&] { filter->pack(source(), pool_); });
      return filter;
    };
    if (arithmetic == Arithmetic::kHalfOrInt16)
      arithmetic = Processor::get().fastHalf ? Arithmetic::kHalf : Arithmetic::kInt16;
    if (arithmetic == Arithmetic::kInt16 && Int16Filter::serves(shape))
      return packed(std::make_shared<Int16Filter>(shape));
    return packed(std::make_shared<PanelFilter>(shape, Processor::get().arithmeticFor(arithmetic), products_));
  }

  Tensor convolve(const Tensor& x, const Filter& filter) override { return convolveFused(x, filter, {}); }

  Tensor convolveFused(const Tensor& x, const Filter& filter, const Fusion& fusion) override {
    const Pointwise& after = fusion.after;
    const bool onlyActivates = !after.scale && !after.shift && !after.alpha && !fusion.residual && fusion.gain == 1;
    if (!after.isIdentity() && !onlyActivates) return Ops::convolveFused(x, filter, fusion);
    const auto* const int16 = dynamic_cast<const Int16Filter*>(filter.get());
    if (int16 && !Int16Filter::fuses(fusion)) return Ops::convolveFused(x, filter, fusion);
    const Tensor y = convolutionOutput(*this, x, filter->shape, fusion);
    if (int16) {
      int16->convolve(pool_, x, fusion, y);
    } else {
      cpu::convolve(pool_, x, dynamic_cast<const PanelFilter&>(*filter), fusion, y);
    }
    return y;
  }

  Tensor depthwise(const Tensor& x, const Depthwise& filter, const Pointwise& after) override {
    const Tensor y = depthwiseOutput(*this, x, filter, after);
    convolveDepthwise(pool_, x, filter, after, y);
    return y;
  }

  Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, int heads,
                const RelativePositions* relative, Arithmetic arithmetic) override {
    checkAttention(queries, keys, values, heads, relative);
    const Tensor y = like(queries);
    cpu::attend(pool_, {queries, keys, values, heads, relative, attendsInHalf(arithmetic)}, y);
    return y;
  }

  Tensor attendNearby(const Tensor& queries, const Tensor& keys, const Tensor& values,
                      const NearbyPositions& nearby) override {
    checkNearby(queries, keys, values, nearby);
    const Tensor y = like(queries);
    cpu::attend(pool_, {queries, keys, values, y.channels() / nearby.keys.channels(), nullptr, false, &nearby}, y);
    return y;
  }

  Memory reserve(const MemoryShape& shape, Arithmetic arithmetic) override {
    checkMemory(shape);
    return cpu::reserve(shape, attendsInHalf(arithmetic));
  }

  void remember(std::span<AttentionMemory* const> memories, const Tensor& keys, const Tensor& values) override {
    checkRemembered(memories, keys, values);
    for (int index = 0; AttentionMemory * memory : memories) {
      const Span rows = keys.sequence(index++);
      cpu::remember(pool_, *memory, keys.sliceRows(rows), values.sliceRows(rows));
    }
  }

  Recalled recall(const Tensor& queries, std::span<const AttentionMemory* const> memories, const Recall& how) override {
    const Recalled y = recallOutput(*this, queries, memories, how);
    cpu::recall(pool_, queries, memories, how, y);
    return y;
  }

  Tensor lstmCell(const Tensor& gates, const Tensor& cell) override {
    const Tensor y = cellOutput(*this, gates, cell);
    for (int row = 0; row < y.rows(); ++row) kernels_.lstmCell(gates.row(row), y.channels(), cell.row(row), y.row(row));
    return y;
  }

  Tensor recur(const Tensor& gates, const Tensor& recurrent) override {
    const int units = recurrent.rows() / 2;
    const Tensor y = recurOutput(*this, gates, recurrent);
    pool_.parallelFor(2 * gates.sequenceCount(), [&](int index) {
      const Span rows = gates.sequence(index / 2);
      const int backward = index % 2;
      const Block weights = Block::of(recurrent, Span{0, units}.shifted(backward * units));
      float* const sums = threadScratch(5 * units);
      float* const cell = sums + 4 * units;
      const float* hidden = std::fill_n(cell, units, 0.f) - units;
      for (int step = 0; step < rows.size(); ++step) {
        const int row = backward ? rows.end - 1 - step : rows.begin + step;
        float* const out = y.row(row) + backward * units;
        kernels_.mixRows(hidden, weights, gates.row(row) + backward * 4 * units, sums);
        kernels_.lstmCell(sums, units, cell, out);
        hidden = out;
      }
    });
    return y;
  }

  Tensor recurGated(const Tensor& gates, const Tensor& recurrent, const Tensor& bias) override {
    const int units = recurrent.rows();
    const Tensor y = recurGatedOutput(*this, gates, recurrent, bias);
    pool_.parallelFor(gates.sequenceCount(), [&](int index) {
      float* const sums = threadScratch(4 * units);
      const float* state = std::fill_n(sums + 3 * units, units, 0.f) - units;
      for (int row = gates.sequence(index).begin, end = gates.sequence(index).end; row < end; state = y.row(row++)) {
        kernels_.mixRows(state, Block::of(recurrent, {0, units}), bias.row(0), sums);
        kernels_.gruCell(gates.row(row), sums, units, state, y.row(row));
      }
    });
    return y;
  }

  Tensor layerNorm(const Tensor& x, const LayerNorm& norm) override {
    checkNorm(x.channels(), norm);
    const Tensor y = like(x);
    byRows(x, [&](Span rows) { kernels_.layerNorm(Block::of(x, rows), norm, Block::of(y, rows)); });
    return y;
  }

  Tensor summarize(const Tensor& x) override {
    constexpr int kWidth = 64;
    const Tensor y = summaryOutput(*this, x);
    pool_.parallelFor(divideUp(x.channels(), kWidth), [&](int index) {
      const Span channels = Span{0, kWidth}.shifted(index * kWidth).within({0, x.channels()});
      kernels_.summarize(Block::of(x, {0, x.rows()}, channels), Block::of(y, {0, y.rows()}, channels));
    });
    return y;
  }

  Tensor pointwise(const Tensor& x, const Pointwise& function) override {
    checkPointwise(x.channels(), function);
    const Tensor y = like(x);
    byRows(x, [&](Span rows) { kernels_.pointwise(Block::of(x, rows), function, Block::of(y, rows)); });
    return y;
  }

  Tensor combine(const Tensor& a, Combination how, const Tensor& b) override {
    checkAlike(a, b);
    const Tensor y = like(a);
    byRows(a, [&](Span rows) { kernels_.combine(Block::of(a, rows), how, Block::of(b, rows), Block::of(y, rows)); });
    return y;
  }

  std::vector<Choice> choose(const Tensor& logits) override {
    checkLogits(logits);
    std::vector<Choice> choices(logits.rows());
    for (int row = 0; row < logits.rows(); ++row) choices[row] = kernels_.choose(logits.row(row), logits.channels());
    return choices;
  }

 private:
  template <typename Body>
  void byRows(const Tensor& x, const Body& body) {
    forEachRows(pool_, x.rows(), x.channels(), body);
  }

  ThreadPool& pool_;
  const Kernels& kernels_ = Kernels::get();
  ProductCache products_;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<Ops> makeCpuOps(ThreadPool& pool) { return std::make_unique<cpu::CpuOps>(pool); }

}  // namespace syrinx
