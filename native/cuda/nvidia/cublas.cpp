#include "cuda/nvidia/cublas.h"

#include <cublasLt.h>

#include <map>

#include "cuda/nvidia/library.h"

namespace syrinx::cuda {
namespace {

struct Api : Library {
  Api() : Library("libcublasLt.so." + std::to_string(CUBLAS_VER_MAJOR), SYRINX_CUBLAS_FOLDER) {}

  SYRINX_IMPORT(cublasLtGetVersion);
  SYRINX_IMPORT(cublasLtGetStatusString);
  SYRINX_IMPORT(cublasLtCreate);
  SYRINX_IMPORT(cublasLtDestroy);
  SYRINX_IMPORT(cublasLtMatmulDescCreate);
  SYRINX_IMPORT(cublasLtMatmulDescDestroy);
  SYRINX_IMPORT(cublasLtMatmulDescSetAttribute);
  SYRINX_IMPORT(cublasLtMatrixLayoutCreate);
  SYRINX_IMPORT(cublasLtMatrixLayoutDestroy);
  SYRINX_IMPORT(cublasLtMatrixLayoutSetAttribute);
  SYRINX_IMPORT(cublasLtMatmulPreferenceCreate);
  SYRINX_IMPORT(cublasLtMatmulPreferenceDestroy);
  SYRINX_IMPORT(cublasLtMatmulPreferenceSetAttribute);
  SYRINX_IMPORT(cublasLtMatmulAlgoGetHeuristic);
  SYRINX_IMPORT(cublasLtMatmul);
};

const Api& api() {
  static const Api opened;
  return opened;
}

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuBLASLt failed: ") + api().cublasLtGetStatusString(status));
  }
}

// cuBLAS is column-major, so it sees each of our matrices transposed.
Owned<cublasLtMatrixLayout_t> describe(const Operand& operand, bool half, int rows, int columns, int32_t batches) {
  cublasLtMatrixLayout_t layout;
  check(api().cublasLtMatrixLayoutCreate(&layout, half ? CUDA_R_16F : CUDA_R_32F, columns, rows, operand.stride));
  const Owned<cublasLtMatrixLayout_t> owned(layout, api().cublasLtMatrixLayoutDestroy);
  if (batches == 1) return owned;
  check(api().cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batches, sizeof batches));
  check(api().cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
                                               &operand.batchStride, sizeof operand.batchStride));
  return owned;
}

// For yᵀ = weightsᵀ · xᵀ.
struct Plan {
  Plan(cublasLtHandle_t handle, const Product& p)
      : weights(p.byInput ? describe(p.weights, p.half, p.inputs, p.outputs, p.batches)
                          : describe(p.weights, p.half, p.outputs, p.inputs, p.batches)),
        x(describe(p.x, p.half, p.rows, p.inputs, p.batches)),
        y(describe(p.y, false, p.rows, p.outputs, p.batches)) {
    cublasLtMatmulDesc_t made;
    check(api().cublasLtMatmulDescCreate(&made, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    operation.reset(made, api().cublasLtMatmulDescDestroy);
    const int32_t turn = p.byInput ? CUBLAS_OP_N : CUBLAS_OP_T;
    check(api().cublasLtMatmulDescSetAttribute(made, CUBLASLT_MATMUL_DESC_TRANSA, &turn, sizeof turn));

    cublasLtMatmulPreference_t preference;
    check(api().cublasLtMatmulPreferenceCreate(&preference));
    const Owned<cublasLtMatmulPreference_t> owned(preference, api().cublasLtMatmulPreferenceDestroy);
    const uint64_t workspaceBytes = Gpu::kWorkspaceBytes;
    check(api().cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                                     &workspaceBytes, sizeof workspaceBytes));
    // It takes every matrix to be aligned as the first of a batch is, unless it is told otherwise.
    const uint32_t alignment = 16;
    for (const auto matrix : {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
                              CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES}) {
      check(api().cublasLtMatmulPreferenceSetAttribute(preference, matrix, &alignment, sizeof alignment));
    }
    int found = 0;
    check(api().cublasLtMatmulAlgoGetHeuristic(handle, made, weights.get(), x.get(), y.get(), y.get(), preference, 1,
                                               &best, &found));
    if (found == 0) check(CUBLAS_STATUS_NOT_SUPPORTED);
  }

  Owned<cublasLtMatrixLayout_t> weights, x, y;
  Owned<cublasLtMatmulDesc_t> operation;
  cublasLtMatmulHeuristicResult_t best;
};

}  // namespace

std::string cublasVersion() {
  const size_t version = api().cublasLtGetVersion();
  return std::to_string(version / 10000) + "." + std::to_string(version / 100 % 100);
}

struct Cublas::State {
  cudaStream_t stream;
  void* workspace;
  Owned<cublasLtHandle_t> handle = {};
  std::map<Product, Plan> plans = {};  // By the product without its addresses.
};

Cublas::Cublas(cudaStream_t stream, void* workspace) : state_(new State{stream, workspace}) {
  cublasLtHandle_t handle;
  check(api().cublasLtCreate(&handle));
  state_->handle.reset(handle, api().cublasLtDestroy);
}

Cublas::~Cublas() = default;

void Cublas::run(const Product& product) {
  Product shape = product;
  shape.x.data = shape.weights.data = shape.y.data = nullptr;
  const Plan& plan = state_->plans.try_emplace(shape, state_->handle.get(), shape).first->second;
  const float one = 1, kept = product.accumulates ? 1 : 0;
  check(api().cublasLtMatmul(state_->handle.get(), plan.operation.get(), &one, product.weights.data, plan.weights.get(),
                             product.x.data, plan.x.get(), &kept, product.y.data, plan.y.get(), product.y.data,
                             plan.y.get(), &plan.best.algo, state_->workspace, Gpu::kWorkspaceBytes, state_->stream));
}

}  // namespace syrinx::cuda
