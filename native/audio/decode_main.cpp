// syrinx-decode: the child process that reads uploads.
//
// Request: {"maxSeconds", "container"?} and the file. Reply: {"refusal", "message"}, or {"seconds", "lostSeconds",
// "cutSeconds", "sampleCount"} and, as 32-bit floats, the samples and then the power of each 20 ms frame.

#include <memory>

#include "audio/decode.h"
#include "audio/refusal.h"
#include "child/child.h"

namespace syrinx::audio {
namespace {

Container identify(std::string_view file, const std::string& expected) {
  if (file.empty()) throw Refusal("unsupported", "The file is empty.");
  const auto container = detectContainer(file);
  if (!container) throw Refusal("unsupported", "The file is not WAV, MP3, M4A, FLAC, Ogg, Opus or WebM audio.");
  const std::string found = nameOf(*container);
  if (!expected.empty() && expected != found) {
    throw Refusal("unsupported", "The file's content is " + found + ", which does not match its extension.");
  }
  return *container;
}

child::Reply answer(const child::Request& request) {
  const std::string_view file(reinterpret_cast<const char*>(request.body.data()), request.body.size());
  try {
    const Container container = identify(file, request.header.value("container", ""));
    const auto decoded =
        std::make_shared<Decoded>(decode(file, container, request.header.at("maxSeconds"), child::lowerPriority));
    return {
        .header = {{"seconds", decoded->seconds},
                   {"lostSeconds", decoded->lostSeconds},
                   {"cutSeconds", decoded->cutSeconds},
                   {"sampleCount", decoded->recording.size()}},
        .bodyBytes = (decoded->recording.size() + decoded->recording.frameCount()) * sizeof(float),
        .writeBody =
            [decoded](const child::BodySink& sink) {
              decoded->recording.drain([&](std::span<const float> values) { sink(std::as_bytes(values)); });
            },
    };
  } catch (const Refusal& refusal) {
    return {.header = {{"refusal", refusal.reason}, {"message", refusal.what()}}};
  }
}

}  // namespace
}  // namespace syrinx::audio

int main(int argc, char** argv) {
  return syrinx::child::serve(argc, argv, [] { return syrinx::audio::answer; });
}
