#include <array>
#include <atomic>
#include <dnnl.hpp>
#include <map>
#include <unordered_map>

#include "cpu/product.h"

#if DNNL_CPU_THREADING_RUNTIME == DNNL_RUNTIME_OMP
#include <omp.h>
#endif

namespace syrinx::cpu {
namespace {

using dnnl::memory;
using Convolution = dnnl::convolution_forward;
using Type = memory::data_type;
using Tag = memory::format_tag;

// Our pool owns the cores, so oneDNN must plan for and run on the calling thread alone.
struct ThreadContext {
  ThreadContext() {
#if DNNL_CPU_THREADING_RUNTIME == DNNL_RUNTIME_OMP
    omp_set_num_threads(1);
#endif
  }

  static ThreadContext& get() {
    thread_local ThreadContext context;
    return context;
  }

  static const dnnl::engine& engine() {
    static const dnnl::engine& engine = *[] {
      // We keep our own primitives, and threads that pack weights side by side race in oneDNN 2.6's cache of them.
      dnnl::set_primitive_cache_capacity(0);
      return new dnnl::engine(dnnl::engine::kind::cpu, 0);
    }();
    return engine;
  }

  dnnl::stream stream{engine()};
};

struct Types {
  Type input, weight, sum;
};

Types typesOf(Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::kInt8) return {Type::u8, Type::s8, Type::s32};
  if (arithmetic == Arithmetic::kHalf) return {Type::bf16, Type::bf16, Type::f32};
  return {Type::f32, Type::f32, Type::f32};
}

dnnl::primitive_attr attributes() {
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);  // The default one is shared between threads.
  return attributes;
}

enum class Method { kMatmul, kConvolution };

memory::desc weightLayout(const ProductShape& shape, Method method, Type type, bool plain) {
  if (method == Method::kMatmul) return {{shape.inputs, shape.outputs}, type, plain ? Tag::ba : Tag::any};
  return {{shape.outputs, shape.inputs, shape.taps}, type, plain ? Tag::oiw : Tag::any};
}

// Empty when oneDNN has nothing for this shape and layout.
dnnl::primitive_desc plan(const ProductShape& shape, Method method, int rows, const memory::desc& weights) {
  const Types types = typesOf(shape.arithmetic);
  const dnnl::engine& engine = ThreadContext::get().engine();
  if (method == Method::kMatmul) {
    const memory::desc input({rows, shape.inputs}, types.input, Tag::ab),
        sums({rows, shape.outputs}, types.sum, Tag::ab);
#if DNNL_VERSION_MAJOR >= 3
    return dnnl::matmul::primitive_desc(engine, input, weights, sums, attributes(), true);
#else
    return dnnl::matmul::primitive_desc({input, weights, sums}, attributes(), engine, true);
#endif
  }
  const int inputRows = (rows - 1) * shape.stride + (shape.taps - 1) * shape.dilation + 1;
  const memory::desc input({1, shape.inputs, inputRows}, types.input, Tag::nwc);
  const memory::desc sums({1, shape.outputs, rows}, types.sum, Tag::nwc);
  const memory::dims stride{shape.stride}, gaps{shape.dilation - 1}, none{0};
  const auto inference = dnnl::prop_kind::forward_inference;
  const auto direct = dnnl::algorithm::convolution_direct;
#if DNNL_VERSION_MAJOR >= 3
  return Convolution::primitive_desc(engine, inference, direct, input, weights, sums, stride, gaps, none, none,
                                     attributes(), true);
#else
  return Convolution::primitive_desc({inference, direct, input, weights, sums, stride, gaps, none, none}, attributes(),
                                     engine, true);
#endif
}

// oneDNN falls back without a word when its generated code does not suit a shape or a layout.
bool isFast(const dnnl::primitive_desc& plan) {
  if (!plan) return false;
  const std::string name = plan.impl_info_str();
  return !name.starts_with("ref") && !name.starts_with("gemm") && name.find(":gemm") == std::string::npos;
}

// oneDNN generates code for each number of rows, so tiles come in a few sizes.
bool isTileSize(int rows, int taps) { return taps == 1 ? rows <= 2 || rows % 4 == 0 : rows % 12 == 0; }

// Generated code for one size of tile.
class Kernel {
 public:
  explicit Kernel(const dnnl::primitive_desc& plan) : plan_(plan), primitive_(plan) {}

  void run(const Product::Tile& tile) const {
    // Making oneDNN's memory objects takes as long as a small tile, so each thread keeps its own.
    thread_local std::unordered_map<uint64_t, std::array<memory, 4>> kept;
    auto& [input, weights, sums, scratchpad] = kept[id_];
    if (!input) {
      const auto unbound = [](const memory::desc& layout) { return memory(layout, ThreadContext::engine(), nullptr); };
      kept[id_] = {unbound(plan_.src_desc(0)), unbound(plan_.weights_desc(0)), unbound(plan_.dst_desc(0)),
                   memory(plan_.scratchpad_desc(), ThreadContext::engine())};
    }
    input.set_data_handle(const_cast<void*>(tile.input));
    weights.set_data_handle(const_cast<void*>(tile.weights));
    sums.set_data_handle(tile.sums);
    const dnnl_exec_arg_t arguments[] = {{DNNL_ARG_SRC, input.get()},
                                         {DNNL_ARG_WEIGHTS, weights.get()},
                                         {DNNL_ARG_DST, sums.get()},
                                         {DNNL_ARG_SCRATCHPAD, scratchpad.get()}};
    dnnl::stream& stream = ThreadContext::get().stream;
    dnnl::error::wrap_c_api(dnnl_primitive_execute(primitive_.get(), stream.get(), std::size(arguments), arguments),
                            "oneDNN could not run a product");
    stream.wait();
  }

 private:
  static inline std::atomic<uint64_t> made_ = 0;
  const uint64_t id_ = made_++;
  dnnl::primitive_desc plan_;
  dnnl::primitive primitive_;
};

class DnnlProduct final : public Product {
 public:
  explicit DnnlProduct(const ProductShape& shape) : Product(shape) {
    const auto planFull = [&](Method method) {
      return plan(shape, method, kMostRows, weightLayout(shape, method, typesOf(shape.arithmetic).weight, false));
    };
    // With AVX-512 only a matmul keeps one layout for all sizes. On AVX2 only a convolution keeps its weights packed.
    method_ = shape.taps == 1 && isFast(planFull(Method::kMatmul)) ? Method::kMatmul : Method::kConvolution;
    const dnnl::primitive_desc full = planFull(method_);
    if (!full) throw std::runtime_error("oneDNN cannot run a convolution of this shape");
    weights_ = full.weights_desc(0);
    kernels_.emplace(kMostRows, full);
    for (int rows = 1; rows < kMostRows; ++rows) {
      if (!isTileSize(rows, shape.taps)) continue;
      const dnnl::primitive_desc smaller = plan(shape, method_, rows, weights_);
      if (isFast(smaller) || (smaller && !isFast(full))) kernels_.emplace(rows, smaller);
    }
  }

  int paddedRows(int rows) const override { return kernels_.lower_bound(rows)->first; }
  size_t weightBytes() const override { return weights_.get_size(); }

  void pack(const void* weights, void* packed) const override {
    ThreadContext& context = ThreadContext::get();
    const Type type = shape_.arithmetic == Arithmetic::kInt8 ? Type::s8 : Type::f32;
    memory from(weightLayout(shape_, method_, type, true), context.engine(), const_cast<void*>(weights));
    memory to(weights_, context.engine(), packed);
    dnnl::reorder(from, to).execute(context.stream, from, to);
    context.stream.wait();
  }

  void run(const Tile& tile) const override { kernels_.at(tile.rows).run(tile); }

 private:
  Method method_;
  memory::desc weights_;
  std::map<int, Kernel> kernels_;  // By rows.
};

}  // namespace

std::unique_ptr<Product> makeDnnlProduct(const ProductShape& shape) { return std::make_unique<DnnlProduct>(shape); }

std::string dnnlVersion() {
  const dnnl::version_t& version = *dnnl::version();
  return std::to_string(version.major) + "." + std::to_string(version.minor) + "." + std::to_string(version.patch);
}

}  // namespace syrinx::cpu
