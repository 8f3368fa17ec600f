#include "cpu/cpu_ops.h"

#include <cstdio>

#include "tests/support/trials.h"

namespace syrinx {

const bool kAddsInFixedOrder = true;

Ops& testedOps() {
  static ThreadPool pool(2);
  static const std::unique_ptr<Ops> ops = [] {
    std::unique_ptr<Ops> made = makeCpuOps(pool);
    std::printf("Instruction set: %s\n", made->describe().instructionSet.c_str());
    return made;
  }();
  return *ops;
}

namespace {

// A little of every op that shares out its work.
Tensor smallNetwork(Maker& make) {
  Ops& ops = make.ops;
  Tensor x = make.batch({150, 3, 260}, 64);
  for (const Arithmetic arithmetic : {Arithmetic::kFp32, Arithmetic::kHalf, Arithmetic::kInt8, Arithmetic::kInt16}) {
    const LayerNorm norm = make.norm(64);
    x = ops.convolveFused(x, make.filter({64, 192}, arithmetic), {.norm = &norm, .after = {Activation::kSilu}});
    x = ops.attend(x.part(0, 3), x.part(1, 3), x.part(2, 3), 4, nullptr);
    x = ops.convolveFused(x, make.filter({64, 64, 3}, arithmetic), {.residual = x});
  }
  x = ops.depthwise(x, {make.tensor(9, 64), make.tensor(1, 64), 9}, {});
  x = ops.joinChannels({x, ops.recur(x, make.tensor(16, 32))});
  return ops.joinSequences({x, ops.summarize(x.sliceRows({0, x.rows()}))});
}

TEST_CASE("results do not depend on the number of threads") {
  forSeeds(2, [](Random& random) {
    const Values expected = runOn(testedOps(), random, smallNetwork);
    for (const int threads : {1, 3, 7}) {
      CAPTURE(threads);
      ThreadPool pool(threads);
      checkClose(runOn(*makeCpuOps(pool), random, smallNetwork), expected, 0);
    }
  });
}

TEST_CASE("threads that share the ops do not disturb each other") {
  std::vector<std::unique_ptr<Values>> results(4);
  {
    std::vector<std::jthread> callers;
    for (int seed = 0; seed < std::ssize(results); ++seed) {
      callers.emplace_back(
          [&, seed] { results[seed] = std::make_unique<Values>(runOn(testedOps(), Random(seed), smallNetwork)); });
    }
  }
  for (int seed = 0; seed < std::ssize(results); ++seed) {
    checkClose(*results[seed], runOn(testedOps(), Random(seed), smallNetwork), 0);
  }
}

}  // namespace
}  // namespace syrinx
