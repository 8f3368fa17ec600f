#pragma once

#include <napi.h>

namespace syrinx {

// Adds the class `PcmDecoder` and the function `framePowers`, which src/audio/pcm.ts describes.
void exportPcm(Napi::Env env, Napi::Object exports);

}  // namespace syrinx
