#include <napi.h>

#include "addon/devices.h"
#include "addon/encoder.h"
#include "addon/engine.h"
#include "addon/pcm.h"
#include "addon/socket.h"

namespace {

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  syrinx::exportDevices(env, exports);
  syrinx::exportEncoder(env, exports);
  syrinx::exportEngine(env, exports);
  syrinx::exportPcm(env, exports);
  syrinx::exportSocket(env, exports);
  return exports;
}

}  // namespace

NODE_API_MODULE(syrinx, initialize)
