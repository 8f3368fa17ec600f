#pragma once

#include <functional>
#include <string_view>

#include "audio/container.h"
#include "audio/recording.h"

namespace syrinx::audio {

struct Decoded {
  Recording recording;
  double seconds = 0;
  // Audio destroyed by damage. Where sound follows the damage, silence stands in for it.
  double lostSeconds = 0;
  // The part of `lostSeconds` that is missing from the end, and so is not in `seconds`.
  double cutSeconds = 0;
  // For a call with one party on each channel, if that was asked about.
  std::vector<Recording> parties = {};
};

// Throws a Refusal when the file is at fault. Calls `onLong` once if the audio turns out to be more than a clip.
Decoded decode(std::string_view file, Container container, double maxSeconds, bool wantsParties,
               const std::function<void()>& onLong);

}  // namespace syrinx::audio
