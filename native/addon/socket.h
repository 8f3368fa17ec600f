#pragma once

#include <napi.h>

namespace syrinx {

// Adds the class `SendQueue`, which src/server/delivery.ts describes.
void exportSocket(Napi::Env env, Napi::Object exports);

}  // namespace syrinx
