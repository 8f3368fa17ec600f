// SPDX-License-Identifier: GPL-3.0-or-later
// syrinx-phonemize links espeak-ng and so takes its licence. The rest of Syrinx talks to it over a pipe.
//
// Request: {"voice": an espeak-ng voice, "phrases": [text]}. Reply: {"phrases": [IPA]}.

#include <espeak-ng/espeak_ng.h>

#include <stdexcept>
#include <string>

#include "child/child.h"

namespace syrinx {
namespace {

// The letters of one phoneme are joined by '^', which tells the affricate of "chip" from the t and sh of "nutshell".
constexpr int kTiedIpa = espeakPHONEMES_IPA | espeakPHONEMES_TIE | ('^' << 8);

void check(espeak_ng_STATUS status) {
  if (status == ENS_OK) return;
  char message[256];
  espeak_ng_GetStatusCodeMessage(status, message, sizeof message);
  throw std::runtime_error(std::string("espeak-ng: ") + message);
}

class Espeak {
 public:
  Espeak() {
    espeak_ng_InitializePath(nullptr);
    check(espeak_ng_Initialize(nullptr));
    select("en-us");
  }

  child::Reply operator()(const child::Request& request) {
    select(request.header.at("voice"));
    auto phrases = nlohmann::json::array();
    for (const auto& phrase : request.header.at("phrases")) phrases.push_back(transcribe(phrase));
    return {.header = {{"phrases", phrases}}};
  }

 private:
  void select(const std::string& voice) {
    if (voice == voice_) return;
    voice_.clear();
    check(espeak_ng_SetVoiceByName(voice.c_str()));
    voice_ = voice;
  }

  // This call reads neither SSML nor [[phonemes]]. It stops at the end of each clause.
  static std::string transcribe(const std::string& text) {
    std::string ipa;
    for (const void* rest = text.c_str(); rest != nullptr;) {
      const char* clause = espeak_TextToPhonemes(&rest, espeakCHARS_UTF8, kTiedIpa);
      if (clause == nullptr) throw std::runtime_error("espeak-ng could not read the text");
      ipa.append(clause).push_back(' ');
    }
    return ipa;
  }

  std::string voice_;
};

}  // namespace
}  // namespace syrinx

int main(int argc, char** argv) {
  return syrinx::child::serve(argc, argv, [] { return syrinx::Espeak(); });
}
