#include "audio/container.h"

#include <algorithm>
#include <cstdint>

#include "audio/mp3_frames.h"
#include "audio/refusal.h"

namespace syrinx::audio {
namespace {

using namespace std::string_view_literals;

constexpr auto kOggPage = "OggS\0"sv;

bool hasAt(std::string_view bytes, size_t offset, std::string_view magic) {
  return offset <= bytes.size() && bytes.substr(offset).starts_with(magic);
}

std::string_view withoutLeadingTags(std::string_view file) {
  while (const size_t size = id3TagSize(file)) {
    file.remove_prefix(std::min(file.find_first_not_of('\0', size), file.size()));
  }
  return file;
}

std::vector<Part> splitOggChain(std::string_view file) {
  constexpr auto kFirstPageOfStream = "OggS\0\2"sv;
  std::vector<Part> links;
  size_t start = 0;
  // A link opens with the first page of each of its streams.
  bool opening = true;
  for (size_t page = 0; page != file.npos; page = file.find(kOggPage, page + 1)) {
    const bool first = hasAt(file, page, kFirstPageOfStream);
    if (first && !opening) {
      addPart(links, {file.substr(start, page - start)});
      start = page;
    }
    opening = first;
  }
  addPart(links, {file.substr(start)});
  return links;
}

}  // namespace

void addPart(std::vector<Part>& parts, Part part) {
  constexpr size_t kMostParts = 20'000;
  if (parts.size() == kMostParts) {
    throw Refusal::unreadable("the file is in over " + std::to_string(kMostParts) + " pieces.");
  }
  parts.push_back(part);
}

size_t id3TagSize(std::string_view bytes) {
  constexpr size_t kHeaderBytes = 10;
  constexpr char kHasFooter = 0x10;
  if (bytes.size() < kHeaderBytes || !bytes.starts_with("ID3") || bytes[3] < 2 || bytes[3] > 4 || bytes[4] != 0) {
    return 0;
  }
  size_t size = 0;
  for (const uint8_t sevenBits : bytes.substr(6, 4)) size = size << 7 | (sevenBits & 0x7f);
  return std::min(bytes.size(), size + kHeaderBytes * (bytes[5] & kHasFooter ? 2 : 1));
}

std::optional<CutPage> findCutOggPage(std::string_view file) {
  // The header's last byte counts the segments, whose sizes follow it.
  constexpr size_t kHeaderBytes = 27;
  const size_t start = file.rfind(kOggPage);
  if (start == file.npos || start == 0 || file.size() - start < kHeaderBytes) return std::nullopt;
  const uint8_t segments = file[start + kHeaderBytes - 1];
  size_t size = kHeaderBytes + segments;
  for (const uint8_t segmentSize : file.substr(start + kHeaderBytes, segments)) size += segmentSize;
  if (start + size <= file.size()) return std::nullopt;
  return CutPage{start, size};
}

std::optional<Container> detectContainer(std::string_view file) {
  file = withoutLeadingTags(file);
  for (const auto magic : {"RIFF", "RIFX", "RF64", "BW64"}) {
    if (file.starts_with(magic) && hasAt(file, 8, "WAVE")) return Container::kWav;
  }
  if (file.starts_with("fLaC")) return Container::kFlac;
  if (file.starts_with("OggS")) return Container::kOgg;
  if (file.starts_with("\x1a\x45\xdf\xa3")) return Container::kWebm;
  if (hasAt(file, 4, "ftyp")) return Container::kMp4;
  if (beginsAsMp3(file)) return Container::kMp3;
  return std::nullopt;
}

const char* nameOf(Container container) {
  constexpr const char* kNames[] = {"wav", "mp3", "m4a", "flac", "ogg", "webm"};
  return kNames[static_cast<int>(container)];
}

std::vector<Part> splitIntoParts(std::string_view file, Container container) {
  if (container == Container::kMp3) return splitMp3(file);
  file = withoutLeadingTags(file);
  if (container == Container::kOgg) return splitOggChain(file);
  return {{file}};
}

}  // namespace syrinx::audio
