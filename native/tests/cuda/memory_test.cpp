#include <doctest/doctest.h>

#include <algorithm>
#include <thread>

#include "cuda/cuda_ops.h"
#include "tests/cuda/watched_gpu.h"
#include "tests/support/running.h"
#include "tests/support/seeded_models.h"

namespace syrinx {
namespace {

constexpr int kRowsPerMegabyte = 256, kChannels = 1024;

TEST_CASE("requests like earlier ones take no memory from the driver, and unloading gives all of it back") {
  const auto gpu = std::make_shared<cuda::WatchedGpu>();
  const auto ops = makeCudaOps(gpu);
  std::unique_ptr<Recognizer> model = seeded::parakeet(*ops, seeded::Size::kSmall);
  for (int round = 0; round < 2; ++round) hearAlone(*ops, *model, seeded::sound(2));
  const int allocations = gpu->allocations;
  for (unsigned seed = 1; seed < 4; ++seed) hearAlone(*ops, *model, seeded::sound(2, seed));
  CHECK(gpu->allocations == allocations);
  CHECK(gpu->graphs > 0);

  model.reset();
  ops->trim();
  CHECK(gpu->blocks == 0);
  CHECK(ops->describe().heldBytes == 0);
}

TEST_CASE("the limit holds, idle memory makes room, and a refusal harms nothing") {
  constexpr size_t kLimit = 64 << 20;
  const auto ops = makeCudaOps(cuda::openGpu(0), kLimit);
  const Tensor kept = ops->filled(1, 8, 3);
  ops->runStep([&] {
    for (const int megabytes : {5, 12, 40, 7, 32}) {
      ops->allocate(megabytes * kRowsPerMegabyte, kChannels);
      CHECK(ops->describe().heldBytes <= kLimit);
    }
    CHECK_THROWS_AS(ops->allocate(60 * kRowsPerMegabyte, kChannels), OutOfMemory);
  });
  CHECK(ops->download(kept) == std::vector<float>(8, 3));
}

TEST_CASE("streams that are idle give up their memory for a step that needs it") {
  const auto ops = makeCudaOps(cuda::openGpu(0), 64 << 20);
  ops->runStep([&] { std::jthread([&] { ops->filled(1, 8, 0); }); });
  CHECK_NOTHROW(ops->allocate(40 * kRowsPerMegabyte, kChannels));
}

// The batch goes through the model with the GPU full at one allocation after another.
void checkInterrupted(const std::function<std::unique_ptr<Recognizer>(Ops&)>& load, double seconds) {
  const auto gpu = std::make_shared<cuda::WatchedGpu>();
  const auto ops = makeCudaOps(gpu);
  const std::unique_ptr<Recognizer> model = load(*ops);
  std::vector<std::unique_ptr<Recognition>> tasks;
  for (unsigned seed = 0; seed < 3; ++seed)
    tasks.push_back(model->recognize(seeded::sound(seconds * (seed + 1), seed), {}));

  int refusals = 0;
  for (int allowance = 0;;) {
    std::vector<Task*> open;
    for (const auto& task : tasks) {
      if (!task->finished()) open.push_back(task.get());
    }
    if (open.empty()) break;
    const auto alone = std::ranges::find_if(open, [](const Task* task) { return !task->batchPlace(); });
    const bool shared = alone == open.end();
    if (!shared) open = {*alone};
    ops->trim();
    try {
      ops->runStep([&] {
        if (shared) gpu->allowance = allowance;
        open[0]->step(open);
      });
      allowance = 0;
    } catch (const OutOfMemory&) {
      ++refusals, allowance += 1 + allowance / 4;
    }
    gpu->allowance = INT32_MAX;
  }
  CHECK(refusals > 20);
  for (unsigned seed = 0; const auto& task : tasks) {
    CHECK(textOf(task->hearing()) == textOf(hearAlone(*ops, *model, seeded::sound(seconds * (seed + 1), seed))));
    ++seed;
  }
}

TEST_CASE("a shared step that runs out of memory can be taken again, with the result that each request gets alone") {
  checkInterrupted([](Ops& ops) { return seeded::parakeet(ops, seeded::Size::kSmall, true); }, 0.8);
  checkInterrupted([](Ops& ops) { return seeded::whisper(ops, seeded::Size::kSmall, true); }, 0.05);
}

}  // namespace
}  // namespace syrinx
