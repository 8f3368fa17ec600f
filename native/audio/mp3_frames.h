#pragma once

#include "audio/container.h"

namespace syrinx::audio {

// MP3 has no magic bytes, only frames that follow one another. Some junk may come before them.
bool beginsAsMp3(std::string_view file);

// The runs of frames. Tags between them cost nothing; other bytes count as audio lost, at the file's mean bit rate.
std::vector<Part> splitMp3(std::string_view file);

}  // namespace syrinx::audio
