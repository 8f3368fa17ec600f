#pragma once

#include "core/model.h"
#include "models/loader.h"

namespace syrinx::piper {

// One voice, from the ONNX file that the settings name and the JSON file beside it. An utterance's voice is the number
// of a speaker.
std::unique_ptr<Synthesizer> load(Ops& ops, const LoadSettings& settings);

}  // namespace syrinx::piper
