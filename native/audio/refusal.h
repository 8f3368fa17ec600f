#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace syrinx::audio {

// An upload that is at fault. `reason` is one of AudioError's in src/audio, and the message is for the sender.
struct Refusal : std::runtime_error {
  Refusal(const char* reason, const std::string& message) : std::runtime_error(message), reason(reason) {}

  static Refusal unreadable(const std::string& cause) { return {"unreadable", "The audio cannot be read: " + cause}; }

  static Refusal tooLong(double maxSeconds, const char* reason = "too_long") {
    std::ostringstream message;
    message << "The audio is longer than the limit of " << maxSeconds << " seconds.";
    return {reason, message.str()};
  }

  const char* reason;
};

}  // namespace syrinx::audio
