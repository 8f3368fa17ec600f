#pragma once

#include "core/model.h"
#include "core/ops.h"

// Analysers that have no weights, with which a cloned voice is compared to its recording.
namespace syrinx::acoustics {

// Gives traitsOf the audio.
std::unique_ptr<Analyzer> makeMeter(Ops& ops);

// Takes audio at the synthesis rate, and gives it at the rate that other analysers take.
std::unique_ptr<Analyzer> makeDownsampler(Ops& ops);

}  // namespace syrinx::acoustics
