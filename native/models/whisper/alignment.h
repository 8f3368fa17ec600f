#pragma once

#include <vector>

namespace syrinx::whisper {

// The frame at which each token begins, by dynamic time warping over the decoder's attention, as whisper/timing.py in
// OpenAI's repository does it. `gazes` holds, for the step that chose each token, a row of `frames` for each head.
std::vector<int> alignTokens(std::vector<std::vector<float>> gazes, int frames);

}  // namespace syrinx::whisper
