#pragma once

#include "core/model.h"
#include "models/loader.h"

namespace syrinx::kokoro {

// Kokoro 82M, from onnx/model.onnx, tokenizer.json and voices/*.bin.
std::unique_ptr<Synthesizer> load(Ops& ops, const LoadSettings& settings);

}  // namespace syrinx::kokoro
