#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace syrinx::audio {

enum class Container { kWav, kMp3, kMp4, kFlac, kOgg, kWebm };

// The container that a file's first bytes show, looking past ID3 tags and padding.
std::optional<Container> detectContainer(std::string_view file);

// Also the name of FFmpeg's demuxer.
const char* nameOf(Container container);

// A stretch of a file that decodes by itself.
struct Part {
  std::string_view bytes;
  // The audio that damage has destroyed just before it. After damage at the end comes a part with no bytes.
  double lostSecondsBefore = 0;
};

// Throws a Refusal at more parts than any recording has, since each takes time to open.
void addPart(std::vector<Part>& parts, Part part);

// The links of a chained Ogg file, the intact runs of an MP3 file, or the whole of any other. FFmpeg alone would
// follow only some changes of codec along a chain, and would skip damage in MP3 without saying how much.
std::vector<Part> splitIntoParts(std::string_view file, Container container);

// The size that the last page of an Ogg file should have had, if the file ends inside that page, and where it starts.
struct CutPage {
  size_t start, size;
};
std::optional<CutPage> findCutOggPage(std::string_view file);

// The length of the ID3v2 tag that begins these bytes, or 0.
size_t id3TagSize(std::string_view bytes);

}  // namespace syrinx::audio
