#include "cuda/cuda_ops.h"

#include <cstring>

#include "core/cancellation.h"
#include "core/require.h"
#include "core/shapes.h"
#include "cuda/attention.h"
#include "cuda/convolution.h"
#include "cuda/lanes.h"
#include "cuda/recall.h"

namespace syrinx {
namespace cuda {
namespace {

// Rises with any change to what a GpuFilter packs.
constexpr int kPackingVersion = 1;
constexpr int kBreadth = 8;

// Tensor cores are as fast in fp16 as anything narrower would be here, where the steps between products set the pace.
bool inHalf(Arithmetic tolerated) { return tolerated != Arithmetic::kFp32; }

// A row takes about 100 kB on its way through an encoder, and several steps run at once.
int batchRowsFor(size_t memory) { return static_cast<int>(std::clamp<size_t>(memory >> 21, 1536, 16384)); }

class CudaOps final : public Ops {
 public:
  CudaOps(std::shared_ptr<Gpu> gpu, size_t limit)
      : gpu_(std::move(gpu)),
        name_(gpu_->name()),
        limit_(std::min(limit, gpu_->memory().total)),
        batchRows_(batchRowsFor(std::min(limit, gpu_->memory().free))),
        pool_(std::make_shared<Pool>(gpu_, limit_)),
        lanes_(*gpu_, *pool_) {}

  DeviceDescription describe() const override {
    return {.instructionSet = "CUDA",
            .arithmetic = "fp16, fp32",
            .layout = "packing " + std::to_string(kPackingVersion),
            .batchRows = batchRows_,
            .breadth = kBreadth,
            .name = name_,
            .heldBytes = pool_->heldBytes(),
            .limitBytes = limit_};
  }

  void runStep(const std::function<void()>& work) override {
    lanes_.runStep([&](Lane&) { work(); });
  }

  void trim() override {
    lanes_.trim();
    pool_->trim();
  }

  Tensor allocate(int rows, int channels) override {
    checkSize(rows, channels);
    Block block;
    queue([&](Lane& lane) { block = lane.memory().allocate(bytesOf(rows, channels, false)); });
    return {block, rows, channels};
  }

  Tensor upload(std::span<const float> values, int channels) override {
    const Tensor y = uploadOutput(*this, values, channels);
    queue([&](Lane& lane) { lane.upload(matrixOf(lane, y).data, std::as_bytes(values)); });
    return y;
  }

  std::vector<float> download(const Tensor& x) override {
    constexpr int kMostValues = Lane::kResultBytes / sizeof(float);
    std::vector<float> values;
    const int width = std::clamp(x.channels(), 1, kMostValues), height = kMostValues / width;
    queue([&](Lane& lane) {
      for (int row = 0; row < x.rows(); row += height) {
        for (int channel = 0; channel < x.channels(); channel += width) {
          const Tensor part = x.sliceRows({row, std::min(row + height, x.rows())})
                                  .sliceChannels({channel, std::min(channel + width, x.channels())});
          transform(lane, {{matrixOf(lane, part), dense(lane.results(), part.rows(), part.channels(), false)}});
          lane.wait();
          const float* const results = static_cast<const float*>(lane.results());
          values.insert(values.end(), results, results + part.rows() * part.channels());
        }
      }
    });
    return values;
  }

  void copy(const Tensor& from, const Tensor& to) override { copyEach({&from, 1}, {&to, 1}); }

  void copyEach(std::span<const Tensor> from, std::span<const Tensor> to) override {
    queue([&](Lane& lane) {
      std::vector<Piece> pieces;
      for (size_t at = 0; at < from.size(); ++at) {
        checkAlike(from[at], to[at]);
        if (to[at].channels() > 0) pieces.push_back({matrixOf(lane, from[at]), matrixOf(lane, to[at])});
      }
      transform(lane, std::move(pieces));
    });
  }

  Tensor gather(const Tensor& table, std::span<const int> rows) override {
    const Tensor y = gatherOutput(*this, table, rows);
    queue([&](Lane& lane) {
      const Matrix from = matrixOf(lane, table), to = matrixOf(lane, y);
      std::vector<Piece> runs;
      for (int begin = 0, end = 1; begin < y.rows(); begin = end++) {
        while (end < y.rows() && rows[end] == rows[end - 1] + 1) ++end;
        runs.push_back({sliceRows(from, {rows[begin], rows[end - 1] + 1}), sliceRows(to, {begin, end})});
      }
      transform(lane, std::move(runs));
    });
    return y;
  }

  Filter prepare(const FilterShape& shape, Arithmetic arithmetic, const FilterSource& source,
                 const CacheEntry& cached) override {
    checkFilter(shape);
    Filter filter;
    queue([&](Lane& lane) { filter = std::make_shared<GpuFilter>(lane, shape, inHalf(arithmetic), source, cached); });
    return filter;
  }

  Tensor convolve(const Tensor& x, const Filter& filter) override { return convolveFused(x, filter, {}); }

  Tensor convolveFused(const Tensor& x, const Filter& filter, const Fusion& fusion) override {
    const Tensor y = convolutionOutput(*this, x, filter->shape, fusion);
    queue([&](Lane& lane) { dynamic_cast<const GpuFilter&>(*filter).convolve(lane, x, fusion, y); });
    return y;
  }

  Tensor depthwise(const Tensor& x, const Depthwise& filter, const Pointwise& after) override {
    const Tensor y = depthwiseOutput(*this, x, filter, after);
    queue([&](Lane& lane) {
      std::vector<Piece> sequences;
      for (int index = 0; index < x.sequenceCount(); ++index) {
        sequences.push_back(
            {sliceRows(matrixOf(lane, x), x.sequence(index)), sliceRows(matrixOf(lane, y), y.sequence(index))});
      }
      launchOver(lane, std::move(sequences), y.channels(),
                 FilterChannels{{},
                                matrixOf(lane, filter.weights),
                                rowOf(lane, filter.bias),
                                filter.taps,
                                filter.widthTaps,
                                filter.width,
                                filter.stride,
                                functionOf(lane, after)});
    });
    return y;
  }

  Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, int heads,
                const RelativePositions* relative, Arithmetic arithmetic) override {
    checkAttention(queries, keys, values, heads, relative);
    return attend({queries, keys, values, heads, inHalf(arithmetic), relative});
  }

  Tensor attendNearby(const Tensor& queries, const Tensor& keys, const Tensor& values,
                      const NearbyPositions& nearby) override {
    checkNearby(queries, keys, values, nearby);
    return attend({queries, keys, values, queries.channels() / nearby.keys.channels(), false, nullptr, &nearby});
  }

  Memory reserve(const MemoryShape& shape, Arithmetic arithmetic) override {
    checkMemory(shape);
    Memory memory;
    queue([&](Lane& lane) { memory = cuda::reserve(lane, shape, inHalf(arithmetic)); });
    return memory;
  }

  void remember(std::span<AttentionMemory* const> memories, const Tensor& keys, const Tensor& values) override {
    checkRemembered(memories, keys, values);
    queue([&](Lane& lane) { cuda::remember(lane, memories, keys, values); });
  }

  Recalled recall(const Tensor& queries, std::span<const AttentionMemory* const> memories, const Recall& how) override {
    const Recalled y = recallOutput(*this, queries, memories, how);
    queue([&](Lane& lane) { cuda::recall(lane, queries, memories, how, y); });
    return y;
  }

  Tensor lstmCell(const Tensor& gates, const Tensor& cell) override {
    const Tensor y = cellOutput(*this, gates, cell);
    queue([&](Lane& lane) {
      lane.launch(LstmCell{matrixOf(lane, gates), matrixOf(lane, cell), matrixOf(lane, y)},
                  divideUp(y.rows() * y.channels(), kThreads));
    });
    return y;
  }

  Tensor recur(const Tensor& gates, const Tensor& recurrent) override {
    return recur(gates, recurrent, {}, recurOutput(*this, gates, recurrent));
  }

  Tensor recurGated(const Tensor& gates, const Tensor& recurrent, const Tensor& bias) override {
    return recur(gates, recurrent, bias, recurGatedOutput(*this, gates, recurrent, bias));
  }

  Tensor layerNorm(const Tensor& x, const LayerNorm& norm) override {
    checkNorm(x.channels(), norm);
    const Tensor y = like(x);
    queue([&](Lane& lane) {
      transform(lane, {{matrixOf(lane, x), matrixOf(lane, y)}}, {.norm = normOf(lane, &norm)});
    });
    return y;
  }

  Tensor summarize(const Tensor& x) override {
    constexpr int kRowsPerPart = 256, kMostParts = 128;
    const Tensor y = summaryOutput(*this, x);
    const int parts = bucket(std::min(divideUp(x.rows(), kRowsPerPart), kMostParts));
    const int stripes = divideUp(x.channels(), kWarp);
    queue([&](Lane& lane) {
      auto* const moments = reinterpret_cast<Moments*>(lane.scratch(sizeof(Moments) * parts * x.channels())[0]);
      auto* const statistics = static_cast<float*>(matrixOf(lane, y).data);
      lane.launch(Summarize{matrixOf(lane, x), nullptr, parts, moments, statistics}, stripes * parts);
      const Matrix extent{.rows = parts, .channels = x.channels()};
      if (parts > 1) lane.launch(Summarize{extent, moments, 1, nullptr, statistics}, stripes);
    });
    return y;
  }

  Tensor pointwise(const Tensor& x, const Pointwise& function) override {
    checkPointwise(x.channels(), function);
    const Tensor y = like(x);
    queue([&](Lane& lane) {
      transform(lane, {{matrixOf(lane, x), matrixOf(lane, y)}}, {.function = functionOf(lane, function)});
    });
    return y;
  }

  Tensor combine(const Tensor& a, Combination how, const Tensor& b) override {
    checkAlike(a, b);
    const Tensor y = like(a);
    queue([&](Lane& lane) {
      launchOver(lane, {{matrixOf(lane, a), matrixOf(lane, y)}}, y.channels(), Combine{{}, matrixOf(lane, b), how});
    });
    return y;
  }

  std::vector<Choice> choose(const Tensor& logits) override {
    checkLogits(logits);
    require(logits.rows() * sizeof(Choose::Result) <= Lane::kResultBytes, "there are too many choices to make at once");
    std::vector<Choice> choices;
    queue([&](Lane& lane) {
      const std::span results(static_cast<Choose::Result*>(lane.results()), logits.rows());
      lane.launch(Choose{matrixOf(lane, logits), results.data()}, logits.rows());
      lane.wait();
      for (const auto [index, probability] : results) choices.push_back({index, probability});
    });
    return choices;
  }

 private:
  template <typename Work>
  void queue(const Work& work) {
    CancellationScope::check();
    lanes_.runStep(std::cref(work));
  }

  Tensor attend(const AttentionTask& task) {
    const Tensor y = like(task.queries);
    queue([&](Lane& lane) { cuda::attend(lane, task, y); });
    return y;
  }

  Tensor recur(const Tensor& gates, const Tensor& recurrent, const Tensor& bias, const Tensor& y) {
    const int directions = bias ? 1 : 2;
    require(y.channels() <= directions * Recur::kMostUnits, "on a GPU a recurrent layer has up to 1,024 units");
    std::vector<int> offsets{0};
    for (int index = 0; index < y.sequenceCount(); ++index) offsets.push_back(y.sequence(index).end);
    queue([&](Lane& lane) {
      lane.launch(Recur{matrixOf(lane, gates), matrixOf(lane, recurrent), matrixOf(lane, y), rowOf(lane, bias),
                        lane.table(offsets)},
                  directions * y.sequenceCount(), std::min(roundUp(recurrent.channels(), kWarp), kMostThreads));
    });
    return y;
  }

  const std::shared_ptr<Gpu> gpu_;
  const std::string name_;
  const size_t limit_;
  const int batchRows_;
  const std::shared_ptr<Pool> pool_;
  Lanes lanes_;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Ops> makeCudaOps(std::shared_ptr<cuda::Gpu> gpu, size_t memoryLimit) {
  return std::make_unique<cuda::CudaOps>(std::move(gpu), memoryLimit);
}

}  // namespace syrinx
