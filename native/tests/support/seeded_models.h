#pragma once

#include "core/model.h"
#include "core/ops.h"

// Models with seeded weights, for machines that the published ones cannot reach. What they say is nonsense, but it
// takes the same work: Parakeet decides once in two frames, Whisper writes 100 tokens for a window, and Kokoro gives
// each phoneme 75 ms.
namespace syrinx::seeded {

enum class Size { kSmall, kPublished };

std::unique_ptr<Recognizer> parakeet(Ops& ops, Size size, bool exact = false);
// As published it is large-v3-turbo.
std::unique_ptr<Recognizer> whisper(Ops& ops, Size size, bool exact = false);
// Its one voice is "seeded".
std::unique_ptr<Synthesizer> kokoro(Ops& ops, bool exact = false);

// Tones that glide over noise, at the recognition rate.
std::vector<float> sound(double seconds, unsigned seed = 0);

}  // namespace syrinx::seeded
