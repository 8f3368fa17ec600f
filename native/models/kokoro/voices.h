#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/model.h"
#include "models/kokoro/layers.h"

namespace syrinx::kokoro {

constexpr int kMostPhonemes = 510;

struct Voice {
  std::string name;
  std::string version;  // Of its file.
  // A row for each length of sentence: the style of the sound, then that of the prosody.
  std::vector<float> styles;
};

// How one sentence is to sound.
struct Style {
  std::vector<float> timbre, manner;
  Intonation intonation;
  // Its index, if it is all one voice.
  std::optional<int> voice;
};

// Every .bin file in the folder, by name. There is at least one.
std::vector<Voice> readVoices(const std::filesystem::path& directory);

// The blend that is all one voice.
Blend only(const std::string& voice);

Style styleOf(const std::vector<Voice>& voices, const Blend& blend, size_t phonemes);

}  // namespace syrinx::kokoro
