#include <algorithm>
#include <cmath>

#include "tests/support/trials.h"

namespace syrinx {
namespace {

RelativePositions positions(Maker& make, int channels, int reach) {
  return {make.tensor(channels, 2 * reach + 1), make.tensor(1, channels), make.tensor(1, channels)};
}

Tensor attendTo(Maker& make, const Tensor& x, int heads, const RelativePositions* relative,
                Arithmetic arithmetic = Arithmetic::kFp32) {
  return make.ops.attend(x.part(0, 3), x.part(1, 3), x.part(2, 3), heads, relative, arithmetic);
}

Tensor recurrentWeights(Maker& make, int units) {
  const float largest = 1 / std::sqrt(static_cast<float>(units));
  return make.tensor(2 * units, 4 * units, -largest, largest);
}

TEST_CASE("attention matches the reference, with and without relative positions") {
  // In bf16 the values and their weights are each rounded by up to 2⁻⁸, and scores near 1 move a weight as much again.
  const std::pair<Arithmetic, double> kinds[] = {{Arithmetic::kFp32, kFp32Tolerance}, {Arithmetic::kHalf, 4 * 0x1p-8}};
  for (int index = 0; index < 4; ++index) {
    const bool relative = index % 2;
    const auto [arithmetic, tolerance] = kinds[index / 2];
    CAPTURE(index);
    checkAgainstReference(25, tolerance, [&, arithmetic = arithmetic](Maker& make) {
      const int heads = make.between(1, 3), channels = heads * make.oneOf({16, 32, 48, 64, 80, 128});
      const std::vector<int> lengths = make.lengths();
      const RelativePositions table = positions(make, channels, std::ranges::max(lengths) - 1 + make.oneOf({0, 7}));
      return attendTo(make, make.batch(lengths, 3 * channels, -2, 2), heads, relative ? &table : nullptr, arithmetic);
    });
  }
}

TEST_CASE("attention matches the reference over long sequences, alone and beside others") {
  for (const std::vector<int>& lengths : {std::vector{530}, {3, 460, 515, 0, 449}}) {
    checkAgainstReference(1, 4 * 0x1p-8, [&](Maker& make) {
      return attendTo(make, make.batch(lengths, 3 * 64, -2, 2), 1, nullptr, Arithmetic::kHalf);
    });
  }
}

TEST_CASE("attention with nearby positions matches the reference, in sequences shorter and longer than their reach") {
  checkAgainstReference(25, kFp32Tolerance, [](Maker& make) {
    const int depth = make.oneOf({16, 48, 96}), positions = 2 * make.oneOf({0, 1, 4, 10}) + 1;
    const NearbyPositions nearby{make.tensor(positions, depth), make.tensor(positions, depth)};
    const int heads = make.between(1, 3);
    const Tensor x = make.batch(make.lengths(), 3 * heads * depth, -2, 2);
    return make.ops.attendNearby(x.part(0, 3), x.part(1, 3), x.part(2, 3), nearby);
  });
}

TEST_CASE("recall matches the reference, however its memories were filled and emptied") {
  const std::pair<Arithmetic, double> kinds[] = {{Arithmetic::kFp32, kFp32Tolerance}, {Arithmetic::kHalf, 4 * 0x1p-8}};
  for (const auto& [arithmetic, tolerance] : kinds) {
    checkAgainstReference(30, tolerance, [arithmetic = arithmetic](Maker& make) {
      const int heads = make.between(1, 3), channels = heads * make.oneOf({16, 48, 64, 80});
      const MemoryShape shape{make.between(150, 170), channels, heads};
      std::vector<Memory> owned(make.between(1, 3));
      std::vector<const AttentionMemory*> memories;
      std::vector<int> queries;
      for (Memory& memory : owned) {
        memories.push_back((memory = make.ops.reserve(shape, arithmetic)).get());
        int rows = 0;
        for (int part = make.between(1, 3); part > 0; --part) {
          if (make.between(0, 2) == 0) memory->length = make.between(0, memory->length);
          rows = make.oneOf({1, 2, 7, 33, 50});
          const Tensor stacked = make.tensor(rows, 2 * channels, -2, 2);
          AttentionMemory* const one[] = {memory.get()};
          make.ops.remember(one, stacked.part(0, 2), stacked.part(1, 2));
        }
        queries.push_back(rows);
      }
      const int watched[] = {heads - 1, 0};
      const Tensor asked = make.batch(queries, channels, -2, 2);
      const auto [mixed, weights] = make.ops.recall(asked, memories, {make.between(0, 1) == 1, watched});
      return make.ops.joinChannels({mixed, weights});
    });
  }
}

TEST_CASE("each sequence of a batch is remembered in its own memory") {
  checkAgainstReference(5, kFp32Tolerance, [](Maker& make) {
    const std::vector<int> lengths = make.lengths();
    std::vector<Memory> owned(lengths.size());
    std::vector<AttentionMemory*> memories;
    for (Memory& memory : owned) memories.push_back((memory = make.ops.reserve({400, 32, 2}, Arithmetic::kFp32)).get());
    Tensor x;
    for (int round = 0; round < 2; ++round) {
      x = make.batch(lengths, 96);
      make.ops.remember(memories, x.part(1, 3), x.part(2, 3));
    }
    return make.ops.recall(x.part(0, 3), memories, {.causal = true}).mixed;
  });
}

TEST_CASE("attention survives scores too large to exponentiate") {
  // Scores of several hundred are themselves rounded by about 1e-4.
  checkAgainstReference(3, 1e-2, [](Maker& make) { return attendTo(make, make.tensor(40, 96, -20, 20), 2, nullptr); });
}

TEST_CASE("an LSTM step matches the reference, in its output and its cell") {
  checkAgainstReference(20, kFp32Tolerance, [](Maker& make) {
    const int rows = make.between(1, 9), units = make.channelCount();
    const Tensor cell = make.tensor(rows, units, -3, 3);
    const Tensor hidden = make.ops.lstmCell(make.tensor(rows, 4 * units, -12, 12), cell);
    return make.ops.joinChannels({hidden, cell});
  });
}

TEST_CASE("a bidirectional LSTM matches the reference") {
  checkAgainstReference(15, kFp32Tolerance, [](Maker& make) {
    const int units = make.channelCount();
    const Tensor gates = make.batch(make.lengths(), 8 * units, -2, 2);
    return make.ops.recur(gates, recurrentWeights(make, units));
  });
}

TEST_CASE("a GRU matches the reference") {
  checkAgainstReference(15, kFp32Tolerance, [](Maker& make) {
    const int units = make.channelCount();
    const Tensor gates = make.batch(make.lengths(), 3 * units, -2, 2);
    const Tensor recurrent = recurrentWeights(make, units).sliceRows({0, units}).sliceChannels({0, 3 * units});
    return make.ops.recurGated(gates, recurrent, make.tensor(1, 3 * units));
  });
}

TEST_CASE("each sequence of a batch gets what it gets alone") {
  forSeeds(8, [](Random& random) {
    Maker make(testedOps(), random);
    Ops& ops = make.ops;
    const Tensor x = make.batch({1, make.between(1, 70), 0, 2, make.between(1, 20)}, 96);
    const RelativePositions table = positions(make, 32, 70);
    const Tensor recurrent = recurrentWeights(make, 12);
    const Depthwise filter{make.tensor(9, 96), make.tensor(1, 96), 9, 1, 1, make.between(1, 2)};
    const LayerNorm norm = make.norm(96);
    const std::function<Tensor(const Tensor&)> candidates[] = {
        [&](const Tensor& in) { return attendTo(make, in, 2, nullptr); },
        [&](const Tensor& in) { return attendTo(make, in, 2, &table); },
        [&](const Tensor& in) { return attendTo(make, in, 2, &table, Arithmetic::kHalf); },
        [&](const Tensor& in) { return ops.recur(in, recurrent); },
        [&](const Tensor& in) { return ops.depthwise(in, filter, {}); },
        [&](const Tensor& in) { return ops.layerNorm(in, norm); },
    };
    const Values before(ops, x);
    for (const auto& op : candidates) {
      CAPTURE(&op - candidates);
      std::vector<Tensor> alone;
      for (int index = 0; index < x.sequenceCount(); ++index) alone.push_back(op(x.sliceRows(x.sequence(index))));
      const double reordering = &op == &candidates[2] ? 0x1p-9 : kFp32Tolerance;
      checkClose({ops, op(x)}, {ops, ops.joinSequences(alone)}, kAddsInFixedOrder ? 0 : reordering);
    }
    checkClose({ops, x}, before, 0);
  });
}

}  // namespace
}  // namespace syrinx
