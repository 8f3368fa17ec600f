#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/kokoro/layers.h"

namespace syrinx::kokoro {

constexpr int kMostPhonemes = 510;

struct Voice {
  std::string name;
  std::string version;  // Of its file.
  // A row for each length of sentence: the style of the sound, then that of the prosody.
  Tensor styles;

  Tensor timbre(int phonemes) const { return styles.sliceRow(phonemes - 1).part(0, 2); }
  Tensor manner(int phonemes) const { return styles.sliceRow(phonemes - 1).part(1, 2); }
};

// Every .bin file in the folder, by name. There is at least one.
std::vector<Voice> readVoices(Ops& ops, const std::filesystem::path& directory);

}  // namespace syrinx::kokoro
