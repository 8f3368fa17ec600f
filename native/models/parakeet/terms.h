#pragma once

#include "models/parakeet/transducer.h"

namespace syrinx::parakeet {

// Makes one decision for a search, or moves it past one of the terms if the audio fits that nearly as well.
//
// Where a word begins, the search is made to spell each likely term to its end, and the term is taken only if all
// of it costs little. Raising the score of each next piece instead would leave a term's first half in other words.
void advanceFavouring(const Transducer& transducer, Transducer::Search& search, std::span<const std::string> terms);

}  // namespace syrinx::parakeet
