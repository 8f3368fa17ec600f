#pragma once

#include <napi.h>

#include "core/ops.h"
#include "core/thread_pool.h"

namespace syrinx {

struct DeviceRequest {
  int threads;
  int gpu;  // -1 for the processor.
  size_t memoryLimit;
};

DeviceRequest toDeviceRequest(const Napi::Value& value);
// A GPU is checked against the processor first, and refused if their results differ.
std::unique_ptr<Ops> openDevice(const DeviceRequest& request, ThreadPool& pool);
Napi::Value fromDevice(Napi::Env env, const DeviceDescription& device, int threads);
// Whether a job failed for want of the device's memory.
bool isShortage(const std::exception_ptr& failure);

void exportDevices(Napi::Env env, Napi::Object exports);

}  // namespace syrinx
