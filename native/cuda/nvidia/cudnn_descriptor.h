#pragma once

#include <cudnn_graph.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "cuda/nvidia/library.h"

namespace syrinx::cuda {

struct CudnnApi : Library {
  CudnnApi() : Library("libcudnn.so." + std::to_string(CUDNN_MAJOR), SYRINX_CUDNN_FOLDER) {}

  // Throws if cuDNN cannot be opened.
  static const CudnnApi& get() {
    static const CudnnApi opened;
    return opened;
  }

  SYRINX_IMPORT(cudnnGetVersion);
  SYRINX_IMPORT(cudnnGetCudartVersion);
  SYRINX_IMPORT(cudnnGetErrorString);
  SYRINX_IMPORT(cudnnCreate);
  SYRINX_IMPORT(cudnnSetStream);
  SYRINX_IMPORT(cudnnBackendCreateDescriptor);
  SYRINX_IMPORT(cudnnBackendDestroyDescriptor);
  SYRINX_IMPORT(cudnnBackendSetAttribute);
  SYRINX_IMPORT(cudnnBackendGetAttribute);
  SYRINX_IMPORT(cudnnBackendFinalize);
  SYRINX_IMPORT(cudnnBackendExecute);
};

struct CudnnError : std::runtime_error {
  explicit CudnnError(cudnnStatus_t status)
      : std::runtime_error(std::string("cuDNN failed: ") + CudnnApi::get().cudnnGetErrorString(status)) {}
};

inline void check(cudnnStatus_t status) {
  if (status != CUDNN_STATUS_SUCCESS) throw CudnnError(status);
}

// In cuDNN's graph interface everything is one of these: its attributes are set, and then it is finalised.
class Descriptor {
 public:
  using Name = cudnnBackendAttributeName_t;
  using Type = cudnnBackendAttributeType_t;

  explicit Descriptor(cudnnBackendDescriptorType_t type) {
    cudnnBackendDescriptor_t made;
    check(CudnnApi::get().cudnnBackendCreateDescriptor(type, &made));
    handle_.reset(made, CudnnApi::get().cudnnBackendDestroyDescriptor);
  }

  cudnnBackendDescriptor_t get() const { return handle_.get(); }

  template <typename Value>
  Descriptor& set(Name name, Type type, const std::vector<Value>& values) {
    check(CudnnApi::get().cudnnBackendSetAttribute(get(), name, type, std::ssize(values), values.data()));
    return *this;
  }

  template <typename Value>
  Descriptor& set(Name name, Type type, Value value) {
    return set(name, type, std::vector{value});
  }

  Descriptor& set(Name name, const std::vector<int64_t>& values) { return set(name, CUDNN_TYPE_INT64, values); }

  Descriptor& link(Name name, const Descriptor& part) {
    parts_.push_back(part);
    return set(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, part.get());
  }

  Descriptor& finalize() {
    check(CudnnApi::get().cudnnBackendFinalize(get()));
    return *this;
  }

  // Fills `values`, and gives those that it did fill.
  template <typename Value>
  std::vector<Value> read(Name name, Type type, std::vector<Value> values) const {
    int64_t count = 0;
    check(CudnnApi::get().cudnnBackendGetAttribute(get(), name, type, std::ssize(values), &count, values.data()));
    values.resize(std::min<size_t>(count, values.size()));
    return values;
  }

  std::vector<Descriptor> readLinks(Name name, cudnnBackendDescriptorType_t type, int most) const {
    std::vector<Descriptor> parts;
    std::vector<cudnnBackendDescriptor_t> handles;
    while (std::ssize(parts) < most) handles.push_back(parts.emplace_back(type).get());
    parts.erase(parts.begin() + read(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, handles).size(), parts.end());
    for (Descriptor& part : parts) part.parts_.push_back(*this);
    return parts;
  }

 private:
  std::vector<Descriptor> parts_;  // What it refers to, which must outlive it.
  std::shared_ptr<void> handle_;
};

}  // namespace syrinx::cuda
