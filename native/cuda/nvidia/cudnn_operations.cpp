#include "cuda/nvidia/cudnn_operations.h"

namespace syrinx::cuda {
namespace {

Descriptor tensor(int64_t id, const std::vector<int64_t>& sizes, const std::vector<int64_t>& strides,
                  cudnnDataType_t type = CUDNN_DATA_HALF) {
  return Descriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR)
      .set(CUDNN_ATTR_TENSOR_UNIQUE_ID, {id})
      .set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, type)
      .set(CUDNN_ATTR_TENSOR_DIMENSIONS, sizes)
      .set(CUDNN_ATTR_TENSOR_STRIDES, strides)
      .set(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, {16})
      .finalize();
}

// Images that are one pixel high, with their channels last.
Descriptor strips(int64_t id, int64_t count, int64_t width, int64_t channels) {
  return tensor(id, {count, channels, 1, width}, {width * channels, 1, width * channels, channels});
}

}  // namespace

Descriptor operationOf(const ConvolutionShape& shape) {
  const Descriptor convolution =
      Descriptor(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR)
          .set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, CUDNN_DATA_FLOAT)
          .set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE, CUDNN_CROSS_CORRELATION)
          .set(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, {2})
          .set(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, {0, 0})
          .set(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, {0, 0})
          .set(CUDNN_ATTR_CONVOLUTION_DILATIONS, {1, shape.dilation})
          .set(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, {1, shape.stride})
          .finalize();
  return Descriptor(CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR)
      .link(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, strips(1, 1, shape.inputRows(), shape.inputs))
      .link(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W, strips(2, shape.outputs, shape.taps, shape.inputs))
      .link(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y, strips(3, 1, shape.rows, shape.outputs))
      .link(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, convolution)
      .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, CUDNN_TYPE_FLOAT, 1.f)
      .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA, CUDNN_TYPE_FLOAT, 0.f)
      .finalize();
}

Descriptor operationOf(const AttentionShape& shape) {
  const int64_t channels = shape.heads * shape.depth;
  const auto stack = [&](int64_t id) {
    return tensor(id, {shape.sequences, shape.heads, shape.rows, shape.depth},
                  {channels, shape.depth, shape.sequences * channels, 1});
  };
  const auto lengths = [&](int64_t id) {
    return tensor(id, {shape.sequences, 1, 1, 1}, {1, 1, 1, 1}, CUDNN_DATA_INT32);
  };
  return Descriptor(CUDNN_BACKEND_OPERATION_SDPA_FWD_DESCRIPTOR)
      .link(CUDNN_ATTR_OPERATION_SDPA_FWD_QDESC, stack(1))
      .link(CUDNN_ATTR_OPERATION_SDPA_FWD_KDESC, stack(2))
      .link(CUDNN_ATTR_OPERATION_SDPA_FWD_VDESC, stack(3))
      .link(CUDNN_ATTR_OPERATION_SDPA_FWD_ODESC, stack(4))
      .link(CUDNN_ATTR_OPERATION_SDPA_FWD_SEQ_LEN_QDESC, lengths(5))
      .link(CUDNN_ATTR_OPERATION_SDPA_FWD_SEQ_LEN_KVDESC, lengths(6))
      .finalize();
}

}  // namespace syrinx::cuda
