#pragma once

#include "core/model.h"
#include "models/loader.h"

namespace syrinx::parakeet {

// NVIDIA's Parakeet TDT, from config.json, tokenizer.json and model.safetensors.
std::unique_ptr<Recognizer> load(Ops& ops, const LoadSettings& settings);

}  // namespace syrinx::parakeet
