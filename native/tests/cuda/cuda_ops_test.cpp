#include "cuda/cuda_ops.h"

#include <cstdio>
#include <optional>
#include <thread>

#include "core/agreement.h"
#include "tests/cuda/watched_gpu.h"
#include "tests/support/reference_ops.h"
#include "tests/support/trials.h"

namespace syrinx {

const bool kAddsInFixedOrder = false;

Ops& testedOps() {
  // Never destroyed, since the driver may be gone by then.
  static Ops* const ops = [] {
    const cuda::Survey found = cuda::survey();
    if (!found.obstacle.empty()) throw std::runtime_error(found.obstacle);
    Ops* const made = makeCudaOps(cuda::openGpu(0)).release();
    std::printf("%s, cuBLASLt %s, cuDNN %s\n", made->describe().name.c_str(), found.cublas.c_str(),
                found.cudnn.c_str());
    return made;
  }();
  return *ops;
}

namespace {

// More commands than one list holds, with memory that is used again before they have run.
Tensor deepNetwork(Maker& make, int rows) {
  const Filter filter = make.filter({32, 32, 3}, Arithmetic::kFp32);
  Tensor x = make.tensor(rows, 32);
  for (int layer = 0; layer < 70; ++layer) {
    x = make.ops.convolveFused(x, filter, {.after = {Activation::kTanh}, .residual = make.tensor(rows, 32)});
  }
  return x;
}

TEST_CASE("the check at the start accepts this back end") { requireAgreement(testedOps(), referenceOps()); }

TEST_CASE("threads that share the ops do not disturb each other") {
  const Trial trial = [](Maker& make) { return deepNetwork(make, make.between(1, 40)); };
  std::vector<std::optional<Values>> results(4);
  {
    std::vector<std::jthread> callers;
    for (int seed = 0; seed < std::ssize(results); ++seed) {
      callers.emplace_back([&, seed] { results[seed] = runOn(testedOps(), Random(seed), trial); });
    }
  }
  for (int seed = 0; seed < std::ssize(results); ++seed) {
    checkClose(*results[seed], runOn(referenceOps(), Random(seed), trial), kFp32Tolerance);
  }
}

TEST_CASE("a tensor that another thread frees stays until the queued work has read it") {
  const auto ops = makeCudaOps(cuda::openGpu(0));
  Tensor shared = ops->filled(4, 64, 1), doubled;
  ops->runStep([&] {
    doubled = ops->combine(shared, Combination::kAdd, shared);
    std::jthread([&] { shared = {}, ops->filled(4, 64, 7); });
  });
  CHECK(ops->download(doubled) == std::vector<float>(256, 2));
}

TEST_CASE("one graph serves other tensors of other lengths, and gives their results") {
  const auto gpu = std::make_shared<cuda::WatchedGpu>();
  const auto ops = makeCudaOps(gpu);
  Maker make(*ops, Random(1)), twin(referenceOps(), Random(1));
  const Filter filter = make.filter({64, 64}, Arithmetic::kFp32), twinFilter = twin.filter({64, 64}, Arithmetic::kFp32);
  const auto twice = [](Ops& on, const Tensor& x, const Filter& weights) {
    return on.convolve(on.convolve(x, weights), weights);
  };
  for (int rows = 17; rows <= 32; ++rows) {
    const Tensor x = make.tensor(rows, 64);
    Tensor y;
    ops->runStep([&] { y = twice(*ops, x, filter); });
    checkClose({*ops, y}, {twin.ops, twice(twin.ops, twin.tensor(rows, 64), twinFilter)}, kFp32Tolerance);
  }
  CHECK(gpu->graphs == 1);
}

TEST_CASE("half precision saturates rather than overflow") {
  Ops& ops = testedOps();
  const Filter difference = ops.prepare({2, 1}, Arithmetic::kHalf, [] { return FilterWeights{{1, -1}}; }, {});
  CHECK(ops.download(ops.convolve(ops.filled(1, 2, 1e6f), difference)) == std::vector{0.f});
}

}  // namespace
}  // namespace syrinx
