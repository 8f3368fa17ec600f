#include "addon/devices.h"

#include <algorithm>

#include "core/agreement.h"
#include "core/cores.h"
#include "core/require.h"
#include "cpu/cpu_ops.h"
#include "cuda/cuda_ops.h"

namespace syrinx {
namespace {

constexpr int kMostThreads = 1024;
// A GPU's threads only queue its work and wait. More would make batches smaller.
constexpr int kLeastGpuThreads = 4, kMostGpuThreads = 8;

Napi::Value surveyGpus(const Napi::CallbackInfo& info) {
  const cuda::Survey found = cuda::survey();
  Napi::Object survey = Napi::Object::New(info.Env());
  survey.Set("toolkit", found.toolkit);
  survey.Set("driver", found.driver);
  survey.Set("cublas", found.cublas);
  survey.Set("cudnn", found.cudnn);
  survey.Set("gpus", found.gpus);
  survey.Set("obstacle", found.obstacle);
  return survey;
}

Napi::Value freeGpuBytes(const Napi::CallbackInfo& info) {
  return Napi::Number::New(info.Env(), cuda::openGpu(info[0].As<Napi::Number>().Int32Value())->memory().free);
}

void leaveGpu(const Napi::CallbackInfo& info) { cuda::leaveGpu(info[0].As<Napi::Number>().Int32Value()); }

}  // namespace

DeviceRequest toDeviceRequest(const Napi::Value& value) {
  const auto number = [&](const char* name, int64_t otherwise) {
    const Napi::Value given = value.As<Napi::Object>().Get(name);
    return given.IsUndefined() ? otherwise : given.As<Napi::Number>().Int64Value();
  };
  const int gpu = static_cast<int>(number("gpu", -1)), cores = availableCores();
  const int64_t threads = number("threads", gpu < 0 ? cores : std::clamp(cores, kLeastGpuThreads, kMostGpuThreads));
  require(threads > 0 && threads <= kMostThreads, "threads must be between 1 and 1024");
  return {static_cast<int>(threads), gpu, static_cast<size_t>(number("gpuMemoryBytes", INT64_MAX))};
}

std::unique_ptr<Ops> openDevice(const DeviceRequest& request, ThreadPool& pool) {
  if (request.gpu < 0) return makeCpuOps(pool);
  std::unique_ptr<Ops> ops = makeCudaOps(cuda::openGpu(request.gpu), request.memoryLimit);
  requireAgreement(*ops, *makeCpuOps(pool));
  ops->trim();
  return ops;
}

Napi::Value fromDevice(Napi::Env env, const DeviceDescription& device, int threads) {
  Napi::Object description = Napi::Object::New(env);
  description.Set("threads", threads);
  description.Set("instructionSet", device.instructionSet);
  description.Set("arithmetic", device.arithmetic);
  description.Set("breadth", device.breadth);
  description.Set("name", device.name);
  description.Set("heldBytes", device.heldBytes);
  description.Set("limitBytes", device.limitBytes);
  return description;
}

bool isShortage(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const OutOfMemory&) {
    return true;
  } catch (...) {
    return false;
  }
}

void exportDevices(Napi::Env env, Napi::Object exports) {
  exports.Set("surveyGpus", Napi::Function::New<surveyGpus>(env));
  exports.Set("freeGpuBytes", Napi::Function::New<freeGpuBytes>(env));
  exports.Set("leaveGpu", Napi::Function::New<leaveGpu>(env));
}

}  // namespace syrinx
