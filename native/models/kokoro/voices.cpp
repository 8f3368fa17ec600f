#include "models/kokoro/voices.h"

#include <algorithm>

namespace syrinx::kokoro {

std::vector<Voice> readVoices(Ops& ops, const std::filesystem::path& directory) {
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
    voices.push_back({entry.path().stem(), file.version(), ops.upload(styles, 2 * kStyleChannels)});
  }
  if (voices.empty()) throw BadFile(directory, "there are no voices");
  std::ranges::sort(voices, {}, &Voice::name);
  return voices;
}

}  // namespace syrinx::kokoro
