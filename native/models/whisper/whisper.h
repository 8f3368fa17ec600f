#pragma once

#include "core/model.h"
#include "models/loader.h"

namespace syrinx::whisper {

// Any size of Whisper, from the files that transformers publishes.
std::unique_ptr<Recognizer> load(Ops& ops, const LoadSettings& settings);

}  // namespace syrinx::whisper
