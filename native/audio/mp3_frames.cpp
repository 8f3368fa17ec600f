#include "audio/mp3_frames.h"

#include <algorithm>
#include <cstdint>

namespace syrinx::audio {
namespace {

// Random bytes hold a lone header every few kilobytes, but hardly ever this many in a row.
constexpr int kFramesToTrust = 3;
constexpr size_t kMaxLeadingJunk = 16 << 10;

struct Frame {
  size_t size;
  int samples;
  int sampleRate;
};

// Layers II and III of MPEG-1, MPEG-2 and MPEG-2.5.
std::optional<Frame> readFrameHeader(std::string_view bytes) {
  static constexpr int kKilobits[3][15] = {{0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
                                           {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
                                           {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}};
  static constexpr int kMpeg1Rates[] = {44100, 48000, 32000};
  const auto* header = reinterpret_cast<const uint8_t*>(bytes.data());
  if (bytes.size() < 4 || header[0] != 0xff || header[1] < 0xe0) return std::nullopt;
  const int version = header[1] >> 3 & 3, layer = 4 - (header[1] >> 1 & 3);
  const int bitRateIndex = header[2] >> 4, rateIndex = header[2] >> 2 & 3, padding = header[2] >> 1 & 1;
  if (version == 1 || layer < 2 || layer > 3 || bitRateIndex % 15 == 0 || rateIndex == 3) return std::nullopt;
  const bool mpeg1 = version == 3;
  const int sampleRate = kMpeg1Rates[rateIndex] / (mpeg1 ? 1 : version == 2 ? 2 : 4);
  const int samples = mpeg1 || layer == 2 ? 1152 : 576;
  const size_t size = samples * kKilobits[mpeg1 ? layer - 2 : 2][bitRateIndex] * 125 / sampleRate + padding;
  return Frame{size, samples, sampleRate};
}

struct Run {
  size_t size = 0;
  int frames = 0;
  double seconds = 0;
};

// The whole frames of one sample rate that begin these bytes.
Run measureRun(std::string_view bytes) {
  Run run;
  const auto first = readFrameHeader(bytes);
  while (const auto frame = readFrameHeader(bytes.substr(run.size))) {
    if (frame->sampleRate != first->sampleRate || run.size + frame->size > bytes.size()) break;
    run = {run.size + frame->size, run.frames + 1, run.seconds + 1.0 * frame->samples / frame->sampleRate};
  }
  return run;
}

bool beginsClosingTag(std::string_view bytes) {
  return bytes.starts_with("TAG") || bytes.starts_with("APETAGEX") || bytes.starts_with("LYRICSBEGIN");
}

// How many of the bytes after a run once held audio. `beforeNext` ends where the next run or ID3v2 tag begins.
size_t countDamage(std::string_view beforeNext, bool last) {
  const bool padding = last && beforeNext.find_first_not_of('\0') == beforeNext.npos;
  return padding || beginsClosingTag(beforeNext) ? 0 : beforeNext.size();
}

}  // namespace

bool beginsAsMp3(std::string_view file) {
  file.remove_prefix(std::min(file.find_first_not_of('\0'), file.size()));
  for (size_t start = 0; start < std::min(file.size(), kMaxLeadingJunk); ++start) {
    if (measureRun(file.substr(start, kMaxLeadingJunk)).frames >= kFramesToTrust) return true;
  }
  return false;
}

std::vector<Part> splitMp3(std::string_view file) {
  std::vector<Part> parts;
  std::vector<size_t> damageBefore;
  Run intact;
  size_t damage = 0;
  size_t tagEnd = 0;
  // Where the last run ended, until what follows it has been judged.
  size_t runEnd = file.npos;
  for (size_t position = 0; position < file.size();) {
    const auto rest = file.substr(position);
    const size_t tagSize = id3TagSize(rest);
    const Run run = measureRun(rest);
    if (tagSize == 0 && run.frames < kFramesToTrust) {
      ++position;
      continue;
    }
    if (runEnd != file.npos) damage = countDamage(file.substr(runEnd, position - runEnd), tagSize > 0);
    // A little junk before the first run stays with it, so that the length is the one that FFmpeg's tools report.
    const size_t start = parts.empty() && position - tagEnd < kMaxLeadingJunk ? tagEnd : position;
    position += tagSize + run.size;
    if (tagSize > 0) {
      tagEnd = position;
      runEnd = file.npos;
      continue;
    }
    runEnd = position;
    addPart(parts, {file.substr(start, position - start)});
    damageBefore.push_back(damage);
    damage = 0;
    intact.size += run.size;
    intact.seconds += run.seconds;
  }
  if (parts.empty()) return parts;
  parts.emplace_back();
  damageBefore.push_back(runEnd == file.npos ? damage : countDamage(file.substr(runEnd), true));
  for (size_t i = 0; i < parts.size(); ++i) parts[i].lostSecondsBefore = damageBefore[i] * intact.seconds / intact.size;
  return parts;
}

}  // namespace syrinx::audio
