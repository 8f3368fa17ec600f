#include "cuda/nvidia/cudnn.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>
#include <optional>

#include "cuda/nvidia/cudnn_operations.h"

namespace syrinx::cuda {
namespace {

constexpr int kMostCandidates = 12;
constexpr size_t kOldestVersion = 91500;

using Shape = std::variant<ConvolutionShape, AttentionShape>;

// Planning takes long, so a GPU's streams share their plans. They take turns, since not every plan is safe in threads.
struct SharedPlan {
  std::once_flag planning;
  std::optional<Descriptor> plan;
  std::mutex running;
};

SharedPlan& sharedPlan(int gpu, const Shape& shape) {
  // Never destroyed, since the driver may be gone by then.
  static auto& plans = *new std::map<std::pair<int, Shape>, SharedPlan>;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  return plans[{gpu, shape}];
}

// It must give the same result each time, from fp32 sums. Only attention is worth a wait for the compiler.
bool isSuitable(const Descriptor& configuration, bool mayCompile) {
  const Descriptor engine =
      configuration.readLinks(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR, 1).at(0);
  const auto numerical = engine.read(CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE,
                                     std::vector<cudnnBackendNumericalNote_t>(CUDNN_NUMERICAL_NOTE_TYPE_COUNT));
  const auto behaviour = engine.read(CUDNN_ATTR_ENGINE_BEHAVIOR_NOTE, CUDNN_TYPE_BEHAVIOR_NOTE,
                                     std::vector<cudnnBackendBehaviorNote_t>(CUDNN_BEHAVIOR_NOTE_TYPE_COUNT));
  return std::ranges::count(numerical, CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC) == 0 &&
         std::ranges::count(numerical, CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION) == 0 &&
         (mayCompile || std::ranges::count(behaviour, CUDNN_BEHAVIOR_NOTE_RUNTIME_COMPILATION) == 0);
}

// A refusal is no failure: cuBLASLt then does the work.
template <typename Make>
auto unlessRefused(const Make& make) -> decltype(make()) {
  try {
    return make();
  } catch (const CudnnError&) {
    return {};
  }
}

std::optional<Descriptor> plan(cudnnHandle_t handle, const Shape& shape) {
  const Descriptor graph =
      Descriptor(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR)
          .link(CUDNN_ATTR_OPERATIONGRAPH_OPS, std::visit([](const auto& kind) { return operationOf(kind); }, shape))
          .set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, handle)
          .finalize();
  const std::vector<Descriptor> candidates =
      Descriptor(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR)
          .link(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph)
          .set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, CUDNN_HEUR_MODE_A)
          .finalize()
          .readLinks(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, kMostCandidates);
  for (const Descriptor& candidate : candidates) {
    const auto made = unlessRefused([&]() -> std::optional<Descriptor> {
      if (!isSuitable(candidate, std::holds_alternative<AttentionShape>(shape))) return {};
      const Descriptor plan = Descriptor(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR)
                                  .link(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, candidate)
                                  .set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, handle)
                                  .finalize();
      const auto bytes = plan.read(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, std::vector<int64_t>(1));
      return static_cast<size_t>(bytes.at(0)) <= Gpu::kWorkspaceBytes ? std::optional(plan) : std::nullopt;
    });
    if (made) return made;
  }
  return {};
}

// A plan refers to the handle that made it, and outlives its stream. So a handle is passed on, and never destroyed.
Owned<cudnnHandle_t> borrowHandle(int gpu) {
  static auto& idle = *new std::multimap<int, cudnnHandle_t>;
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  const auto kept = idle.extract(gpu);
  lock.unlock();
  cudnnHandle_t handle = kept ? kept.mapped() : nullptr;
  if (!handle) check(CudnnApi::get().cudnnCreate(&handle));
  return {handle, [gpu](cudnnHandle_t returned) {
            CudnnApi::get().cudnnSetStream(returned, nullptr);
            const std::lock_guard lock(mutex);
            idle.emplace(gpu, returned);
          }};
}

class StreamCudnn final : public Cudnn {
 public:
  StreamCudnn(int gpu, cudaStream_t stream, void* workspace) : gpu_(gpu), workspace_(workspace) {
    check(CudnnApi::get().cudnnSetStream(handle_.get(), stream));
  }

  bool offers(const ConvolutionShape& shape) override { return planned(shape).plan.has_value(); }
  bool offers(const AttentionShape& shape) override { return planned(shape).plan.has_value(); }
  void run(const Convolution& convolution) override { execute(convolution.shape, addressesOf(convolution)); }
  void run(const Attention& attention) override { execute(attention.shape, addressesOf(attention)); }

 private:
  SharedPlan& planned(const Shape& shape) {
    SharedPlan& shared = sharedPlan(gpu_, shape);
    std::call_once(shared.planning, [&] { shared.plan = unlessRefused([&] { return plan(handle_.get(), shape); }); });
    return shared;
  }

  void execute(const Shape& shape, const std::vector<void*>& addresses) {
    std::vector<int64_t> ids(addresses.size());
    std::iota(ids.begin(), ids.end(), 1);
    const Descriptor pack = Descriptor(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR)
                                .set(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, ids)
                                .set(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, addresses)
                                .set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, workspace_)
                                .finalize();
    SharedPlan& shared = planned(shape);
    const std::lock_guard lock(shared.running);
    check(CudnnApi::get().cudnnBackendExecute(handle_.get(), shared.plan.value().get(), pack.get()));
  }

  const int gpu_;
  void* const workspace_;
  const Owned<cudnnHandle_t> handle_ = borrowHandle(gpu_);
};

}  // namespace

std::string cudnnVersion() {
  try {
    // One made for another generation of CUDA would look for libraries that are not there.
    if (CudnnApi::get().cudnnGetCudartVersion() / 1000 != CUDART_VERSION / 1000) return "";
    const size_t version = CudnnApi::get().cudnnGetVersion();
    if (version < kOldestVersion) return "";
    return std::to_string(version / 10000) + "." + std::to_string(version / 100 % 100);
  } catch (const std::runtime_error&) {
    return "";
  }
}

std::unique_ptr<Cudnn> openCudnn(int gpu, cudaStream_t stream, void* workspace) {
  if (cudnnVersion().empty()) return nullptr;
  return unlessRefused([&] { return std::unique_ptr<Cudnn>(new StreamCudnn(gpu, stream, workspace)); });
}

}  // namespace syrinx::cuda
