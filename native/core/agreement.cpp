#include "core/agreement.h"

#include <cmath>
#include <random>

namespace syrinx {
namespace {

constexpr int kChannels = 128;
constexpr int kHeads = 2;
// Long enough for a GPU to give attention to its library.
constexpr int kLongRows = 520;
// Of the results' size. Rounding to half precision gives a tenth of this, and a misplaced row or channel far more.
constexpr double kMostError = 0.01;

using Results = std::vector<std::pair<const char*, std::vector<float>>>;

// Makes the same arguments on any device.
class Exercise {
 public:
  Exercise(Ops& ops, Arithmetic arithmetic) : ops_(ops), arithmetic_(arithmetic) {}

  Results run() {
    const Tensor x = tensor(70, kChannels).withSequences({45, 25}), lone = tensor(kLongRows, kChannels, 2);
    const LayerNorm norm{tensor(1, kChannels), tensor(1, kChannels)};
    const Fusion fusion{&norm, {Activation::kSilu}, {Activation::kTanh}, x, 0.5f};
    note("a linear layer", ops_.convolveFused(x, filter({kChannels, kChannels}, arithmetic_), fusion));
    note("a convolution", ops_.convolve(x, filter({kChannels, 64, 7, 3}, arithmetic_)));
    note("a strided convolution", ops_.convolve(lone, filter({kChannels, 64, 3, 1, 2}, arithmetic_)));
    note("a convolution in fp32", ops_.convolve(x, filter({kChannels, 20, 3}, Arithmetic::kFp32)));
    note("a depthwise filter", ops_.depthwise(x, {tensor(9, kChannels), tensor(1, kChannels), 9}, {}));
    attend(x, lone);
    note("an LSTM", ops_.recur(x, tensor(kChannels / 4, kChannels / 2, 0.2f)));
    note("an LSTM's cell", ops_.lstmCell(x, tensor(x.rows(), kChannels / 4)));
    const Tensor recurrent = tensor(32, 96, 0.2f), bias = tensor(1, 96);
    note("a GRU", ops_.recurGated(x.sliceChannels({0, 96}), recurrent, bias));
    note("a gate", ops_.combine(x.part(0, 2), Combination::kGate, x.part(1, 2)));
    note("a summary", ops_.summarize(lone));
    std::vector<float>& choices = results_.emplace_back("a choice", std::vector<float>()).second;
    for (const Choice choice : ops_.choose(x)) choices.push_back(choice.index * choice.probability);
    return std::move(results_);
  }

 private:
  void attend(const Tensor& x, const Tensor& lone) {
    const RelativePositions relative{tensor(kChannels, 99), tensor(1, kChannels), tensor(1, kChannels)};
    const Tensor keys = tensor(kLongRows, kChannels, 2), values = tensor(kLongRows, kChannels);
    note("attention by distance", ops_.attend(x, x, x, kHeads, &relative, arithmetic_));
    note("long attention", ops_.attend(lone, keys, values, kHeads, nullptr, arithmetic_));
    const NearbyPositions nearby{tensor(9, kChannels / kHeads), tensor(9, kChannels / kHeads)};
    note("attention to neighbours", ops_.attendNearby(x, x, x, nearby));
    const Memory memory = ops_.reserve({kLongRows, kChannels, kHeads}, arithmetic_);
    AttentionMemory* const written[] = {memory.get()};
    const AttentionMemory* const memories[] = {memory.get()};
    ops_.remember(written, keys, values);
    note("recall", ops_.recall(lone.sliceRows({0, 3}), memories, {.causal = true}).mixed);
  }

  std::vector<float> values(int count, float reach) {
    std::vector<float> made(count);
    for (float& value : made) value = std::uniform_real_distribution(-reach, reach)(random_);
    return made;
  }

  Tensor tensor(int rows, int channels, float reach = 1) {
    return ops_.upload(values(rows * channels, reach), channels);
  }

  Filter filter(const FilterShape& shape, Arithmetic arithmetic) {
    const FilterWeights weights{values(shape.outputs * shape.inputs * shape.taps, 0.1f), values(shape.outputs, 1)};
    return ops_.prepare(shape, arithmetic, [&] { return weights; }, {});
  }

  void note(const char* name, const Tensor& y) { results_.emplace_back(name, ops_.download(y)); }

  Ops& ops_;
  const Arithmetic arithmetic_;
  std::mt19937 random_;
  Results results_;
};

}  // namespace

void requireAgreement(Ops& tested, Ops& trusted) {
  // Several times, since a device may run what it has seen before in another way.
  constexpr int kRounds = 4;
  const Results expected = Exercise(trusted, Arithmetic::kFp32).run();
  for (int round = 0; round < kRounds; ++round) {
    Results actual;
    tested.runStep([&] { actual = Exercise(tested, Arithmetic::kHalf).run(); });
    for (size_t op = 0; op < expected.size(); ++op) {
      double error = 0, size = 0;
      for (size_t at = 0; const double wanted : expected[op].second) {
        error += std::pow(actual[op].second.at(at++) - wanted, 2);
        size += wanted * wanted;
      }
      if (std::sqrt(error / size) <= kMostError) continue;
      throw std::runtime_error(std::string("its result of ") + expected[op].first + " differs from the processor's");
    }
  }
}

}  // namespace syrinx
