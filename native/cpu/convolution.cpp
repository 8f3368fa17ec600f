#include "cpu/convolution.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "cpu/kernels/kernels.h"
#include "cpu/memory.h"
#include "cpu/rows.h"

namespace syrinx::cpu {
namespace {

// Consecutive rows, and where they lie in the staged input.
struct Run {
  Span rows;
  int staged;
};

class Convolution {
 public:
  Convolution(const Tensor& x, const PanelFilter& filter, const Fusion& fusion, const Tensor& y)
      : x_(x), filter_(filter), fusion_(fusion), y_(y), rowBytes_(filter.paddedInputs * filter.inputBytes()) {
    const FilterShape& shape = filter.shape;
    // A linear layer need not keep sequences apart, so its tiles stay full.
    const bool linear = shape.extent() == 1 && shape.stride == 1 && shape.padding == 0;
    int next = 0;
    for (int index = 0; index < (linear ? 1 : x.sequenceCount()); ++index) {
      const Span in = linear ? Span{0, x.rows()} : x.sequence(index);
      const Span out = linear ? in : y.sequence(index);
      cut(in, rowsPerPiece(shape.inputs), next + shape.padding, 1, pieces_);
      cut(out, tileRows(out.size()), next, shape.stride, tiles_);
      gaps_.push_back({next, next + shape.padding});
      next += shape.padding + in.size();
    }
    int rows = next + shape.padding;
    for (const Run& tile : tiles_) {  // One that is rounded up reads that much further.
      const int last = tile.staged + (filter.product().paddedRows(tile.rows.size()) - 1) * shape.stride;
      rows = std::max(rows, last + shape.extent());
    }
    gaps_.push_back({next, rows});
    staged_ = allocateWorking(rows * rowBytes_);
    if (filter.scalesByRow()) rowScales_.resize(rows);
  }

  void run(ThreadPool& pool) {
    for (const Span gap : gaps_) clear(gap);
    pool.parallelFor(static_cast<int>(pieces_.size()), [&](int index) { stage(pieces_[index]); });
    // The larger operand is the outer loop, so that it comes from memory only once.
    const int tiles = static_cast<int>(tiles_.size()), panels = filter_.panelCount();
    const bool byPanel = filter_.shape.outputs * filter_.shape.taps > x_.rows();
    pool.parallelFor(tiles * panels, [&](int index) {
      if (!byPanel) return multiply(tiles_[index / panels], index % panels, {});
      const int tile = index % tiles, panel = index / tiles;
      const std::span<const std::byte> next = panel + 1 < panels ? filter_.panel(panel + 1) : std::span<std::byte>();
      multiply(tiles_[tile], panel, next.subspan(tile * next.size() / tiles, next.size() / tiles));
    });
  }

 private:
  static constexpr int kValuesInCache = 2 << 10;

  // As even as the product's sizes allow.
  int tileRows(int rows) const {
    return rows == 0 ? 1 : filter_.product().paddedRows(divideUp(rows, divideUp(rows, Product::kMostRows)));
  }

  static void cut(Span rows, int size, int staged, int stride, std::vector<Run>& runs) {
    for (int begin = rows.begin; begin < rows.end; begin += size) {
      runs.push_back({{begin, std::min(begin + size, rows.end)}, staged + (begin - rows.begin) * stride});
    }
  }

  uint8_t* stagedRow(int row) const { return static_cast<uint8_t*>(staged_.get()) + row * rowBytes_; }

  void clear(Span rows) const {
    for (int row = rows.begin; row < rows.end; ++row) {
      if (filter_.scalesByChannel()) {
        std::copy_n(filter_.zeros(), filter_.paddedInputs, stagedRow(row));
      } else {
        std::memset(stagedRow(row), 0, rowBytes_);
      }
    }
  }

  void stage(const Run& piece) {
    const Pointwise& before = fusion_.before;
    const int channels = x_.channels(), step = std::max(1, kValuesInCache / channels);
    float* const scratch = threadScratch(step * channels);
    if (channels < filter_.paddedInputs) clear({piece.staged, piece.staged + piece.rows.size()});
    for (int done = 0; done < piece.rows.size(); done += step) {
      Block block = Block::of(x_, Span{done, done + step}.shifted(piece.rows.begin).within(piece.rows));
      const Block work{scratch, block.rows, channels};
      if (fusion_.norm) kernels_.layerNorm(std::exchange(block, work), *fusion_.norm, work);
      if (!before.isIdentity()) kernels_.pointwise(std::exchange(block, work), before, work);
      narrow(block, piece.staged + done);
    }
  }

  void narrow(Block block, int row) {
    uint8_t* const into = stagedRow(row);
    const int stride = filter_.paddedInputs;
    if (filter_.scalesByRow()) {
      kernels_.toBytesByRow(block, into, stride, &rowScales_[row]);
    } else if (filter_.scalesByChannel()) {
      kernels_.toBytesByChannel(block, filter_.inverseSteps(), filter_.zeros(), into, stride);
    } else if (filter_.arithmetic == Arithmetic::kHalf) {
      kernels_.toBf16(block, reinterpret_cast<uint16_t*>(into), stride);
    } else {
      kernels_.pointwise(block, identity_, {reinterpret_cast<float*>(into), block.rows, block.channels, stride});
    }
  }

  void multiply(const Run& tile, int panel, std::span<const std::byte> upcoming) const {
    const Product& product = filter_.product();
    const int width = filter_.panelWidth;
    const Span channels = Span{0, width}.shifted(panel * width).within({0, y_.channels()});
    const Block sums{threadScratch(Product::kMostRows * width), tile.rows.size(), channels.size(), width};
    const Block destinations[] = {Block::of(y_, tile.rows, channels),
                                  Block::of(fusion_.residual ? fusion_.residual : y_, tile.rows, channels)};
    const auto& [out, residual] = destinations;
    product.run({product.paddedRows(sums.rows), stagedRow(tile.staged), filter_.panel(panel).data(), sums.data,
                 upcoming, std::span(destinations, fusion_.residual ? 2 : 1)});
    const Finish finish{
        .bias = filter_.bias() + channels.begin,
        .weightSteps = filter_.arithmetic == Arithmetic::kInt8 ? filter_.weightSteps() + channels.begin : nullptr,
        .rowScales = filter_.scalesByRow() ? &rowScales_[tile.staged] : nullptr,
        .weightSums = filter_.weightSums() + channels.begin,
        .residual = fusion_.residual ? &residual : nullptr,
        .gain = fusion_.gain,
    };
    if (fusion_.after.isIdentity()) return kernels_.finish(sums, finish, out);
    kernels_.finish(sums, finish, sums);
    kernels_.pointwise(sums, fusion_.after, out);
  }

  const Kernels& kernels_ = Kernels::get();
  const Pointwise identity_;
  const Tensor& x_;
  const PanelFilter& filter_;
  const Fusion& fusion_;
  const Tensor& y_;
  const size_t rowBytes_;
  std::vector<Run> pieces_;  // Of the input.
  std::vector<Run> tiles_;   // Of the output.
  std::vector<Span> gaps_;   // Staged rows of padding, which neighbouring sequences share.
  std::shared_ptr<void> staged_;
  std::vector<RowScale> rowScales_;
};

}  // namespace

void convolve(ThreadPool& pool, const Tensor& x, const PanelFilter& filter, const Fusion& fusion, const Tensor& y) {
  if (y.rows() > 0) Convolution(x, filter, fusion, y).run(pool);
}

}  // namespace syrinx::cpu
