#pragma once

#include "core/model.h"
#include "models/loader.h"

namespace syrinx {

// Loads a Recognizer or a Synthesizer, by the family that its manifest names. The ops must outlive it.
std::unique_ptr<Model> loadModel(const std::string& family, Ops& ops, const LoadSettings& settings);

}  // namespace syrinx
