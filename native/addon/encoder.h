#pragma once

#include <napi.h>

namespace syrinx {

// Adds the class `Encoder`, which src/audio/encoder.ts describes.
void exportEncoder(Napi::Env env, Napi::Object exports);

}  // namespace syrinx
