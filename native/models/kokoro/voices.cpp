#include "models/kokoro/voices.h"

#include <algorithm>
#include <cmath>

#include "core/require.h"

namespace syrinx::kokoro {

std::vector<Voice> readVoices(const std::filesystem::path& directory) {
  std::vector<Voice> voices;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(directory, missing)) {
    // Archives made on a Mac bring a hidden twin of each file.
    if (entry.path().extension() != ".bin" || entry.path().filename().string().starts_with('.')) continue;
    const File file(entry.path());
    std::vector<float> styles(kMostPhonemes * 2 * kStyleChannels);
    if (file.size() != styles.size() * sizeof(float)) throw BadFile(file.path(), "not a Kokoro voice");
    file.read(0, std::as_writable_bytes(std::span(styles)));
    requireFinite(styles, file, "the voice");
    voices.push_back({entry.path().stem(), file.version(), std::move(styles)});
  }
  if (voices.empty()) throw BadFile(directory, "there are no voices");
  std::ranges::sort(voices, {}, &Voice::name);
  return voices;
}

// A voice's timbre wanders with the sentence's length, which large shares of either sign would magnify. So what a voice
// gives beyond its share of the manner is taken at this one length.
constexpr int kUsualPhonemes = 100;

Blend only(const std::string& voice) { return {.shares = {{voice, 1, 1}}}; }

Style styleOf(const std::vector<Voice>& voices, const Blend& blend, size_t phonemes) {
  require(phonemes > 0 && phonemes <= kMostPhonemes, "an utterance must have 1 to 510 phonemes");
  require(!blend.shares.empty(), "a blend must have a voice");
  std::vector<float> timbre(kStyleChannels), manner(kStyleChannels);
  std::optional<int> alone;
  for (const Blend::Share& share : blend.shares) {
    const auto voice = std::ranges::find(voices, share.voice, &Voice::name);
    if (voice == voices.end()) throw std::invalid_argument("there is no voice \"" + share.voice + "\"");
    require(std::abs(share.timbre) <= 10 && std::abs(share.manner) <= 10, "a share must be between -10 and 10");
    const float* const row = &voice->styles[(phonemes - 1) * 2 * kStyleChannels];
    const float* const usual = &voice->styles[(kUsualPhonemes - 1) * 2 * kStyleChannels];
    for (int at = 0; at < kStyleChannels; ++at) {
      timbre[at] += share.manner * row[at] + (share.timbre - share.manner) * usual[at];
      manner[at] += share.manner * row[kStyleChannels + at];
    }
    if (blend.shares.size() == 1) alone = static_cast<int>(voice - voices.begin());
  }
  return {timbre, manner, blend.intonation, alone};
}

}  // namespace syrinx::kokoro
