#pragma once

#include <napi.h>

namespace syrinx {

// Adds the class `Engine`, which src/engine/native.ts describes.
void exportEngine(Napi::Env env, Napi::Object exports);

}  // namespace syrinx
